<script lang="ts">
  import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
  import { markdown } from "@codemirror/lang-markdown";
  import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
  import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
  import { searchKeymap } from "@codemirror/search";
  import { Compartment, EditorState } from "@codemirror/state";
  import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
  import { tags } from "@lezer/highlight";
  import { untrack } from "svelte";

  const {
    file,
    text,
    readOnly,
    onchange,
  }: { file: string; text: string; readOnly: boolean; onchange: (text: string) => void } = $props();
  const lock = new Compartment();
  let view = $state.raw<EditorView>();

  const colours = HighlightStyle.define([
    { tag: [tags.heading, tags.strong], fontWeight: "700" },
    { tag: tags.emphasis, fontStyle: "italic" },
    { tag: [tags.propertyName, tags.link, tags.url], color: "var(--accent)" },
    { tag: [tags.comment, tags.meta, tags.processingInstruction], color: "var(--dim)" },
  ]);

  function mount(parent: HTMLElement): () => void {
    const editor = new EditorView({
      parent,
      doc: text,
      extensions: [
        /\.md$/i.test(file) ? yamlFrontmatter({ content: markdown() }) : /\.ya?ml$/i.test(file) ? yaml() : [],
        [
          lineNumbers(),
          history(),
          highlightSpecialChars(),
          syntaxHighlighting(colours),
          EditorView.lineWrapping,
          lock.of([]),
        ],
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": `Text of ${file}` }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && state.doc.toString() !== text && onchange(state.doc.toString()),
        ),
      ],
    });
    editor.focus();
    view = editor;
    return () => editor.destroy();
  }

  $effect(() => view?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }));

  // Text from the form or the disk replaces only what differs, so that the cursor and the scroll stay.
  $effect(() => {
    const shown = view?.state.doc.toString() ?? text;
    if (shown === text) return;
    let [from, tail] = [0, 0];
    const room = Math.min(shown.length, text.length);
    while (from < room && shown[from] === text[from]) from++;
    while (tail < room - from && shown.at(-1 - tail) === text.at(-1 - tail)) tail++;
    view?.dispatch({ changes: { from, to: shown.length - tail, insert: text.slice(from, text.length - tail) } });
  });
</script>

<div {@attach (parent) => untrack(() => mount(parent))}></div>

<style>
  div :global {
    .cm-editor {
      height: 100%;
      outline: none;
    }
    .cm-scroller {
      font: 12.5px/1.65 var(--mono);
    }
    .cm-content {
      padding: 10px 8px;
      caret-color: var(--text);
    }
    .cm-gutters {
      background: var(--side);
      color: var(--dim);
      border-right: 1px solid var(--line);
    }
    .cm-panels {
      background: var(--side);
      color: var(--text);
    }
    :is(.cm-button, .cm-textfield) {
      background: var(--bg);
    }
  }
</style>

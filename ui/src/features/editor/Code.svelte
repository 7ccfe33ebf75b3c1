<script lang="ts">
  import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
  import { markdown } from "@codemirror/lang-markdown";
  import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
  import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
  import { searchKeymap } from "@codemirror/search";
  import { Compartment, EditorState } from "@codemirror/state";
  import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
  import { tags } from "@lezer/highlight";
  import { untrack } from "svelte";
  import type { Finding } from "../../backend";
  import { t } from "../../words";

  interface Props {
    file: string;
    text: string;
    readOnly: boolean;
    /** The findings whose lines are tinted. */
    marked: Finding[];
    /** A line to go to. */
    goal: { line: number } | undefined;
    onchange: (text: string) => void;
  }
  const { file, text, readOnly, marked, goal, onchange }: Props = $props();
  const tints = new Compartment();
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
          tints.of([]),
        ],
        EditorState.phrases.of({
          Find: t("Find"),
          Replace: t("Replace"),
          next: t("next"),
          previous: t("previous"),
          all: t("all"),
          "match case": t("match case"),
          regexp: t("regexp"),
          "by word": t("by word"),
          replace: t("replace"),
          "replace all": t("replace all"),
          close: t("close"),
        }),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ tabindex: "0", "aria-label": t("Text of {file}", { file }) }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          const typed = state.doc.toString();
          if (typed !== text) onchange(typed);
        }),
      ],
    });
    editor.focus();
    view = editor;
    return () => editor.destroy();
  }

  $effect(() => view?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }));

  $effect(() => {
    if (!view || !goal) return;
    const { from } = view.state.doc.line(Math.min(goal.line, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    view.focus();
  });

  $effect(() => {
    const findings = marked;
    const tint = EditorView.decorations.compute(["doc"], ({ doc }) => {
      const lines = findings.filter(({ line }) => line <= doc.lines);
      return Decoration.set(
        lines.map(({ line, severity, message }) =>
          Decoration.line({ class: severity, attributes: { title: message } }).range(doc.line(line).from),
        ),
        true,
      );
    });
    view?.dispatch({ effects: tints.reconfigure(tint) });
  });

  // Text from the form or the disk replaces only what differs, so that the cursor and the scroll stay.
  $effect(() => {
    const shown = view?.state.doc.toString() ?? text;
    if (shown === text) return;
    let from = 0;
    let tail = 0;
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
    .cm-line.warning {
      background: var(--warn-bg);
    }
    .cm-line.error {
      background: var(--bad-bg);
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

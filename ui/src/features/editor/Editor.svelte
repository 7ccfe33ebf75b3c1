<script lang="ts">
  import ArrowLeft from "~icons/lucide/arrow-left";
  import { onDestroy, untrack } from "svelte";
  import { SKILL_FILE } from "../../backend";
  import type { Finding, Handle, Page } from "../../backend";
  import { chordOf } from "../../parts/keyboard";
  import Sentence from "../../parts/Sentence.svelte";
  import Tabs from "../../parts/Tabs.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { fix } from "../changes/actions";
  import SharedWords from "../changes/SharedWords.svelte";
  import Findings from "../checks/Findings.svelte";
  import SeverityTag from "../checks/SeverityTag.svelte";
  import Markdown from "../reading/Markdown.svelte";
  import Triggers from "../triggers/Triggers.svelte";
  import Code from "./Code.svelte";
  import Conflict from "./Conflict.svelte";
  import { Draft } from "./draft.svelte";
  import Form from "./Form.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const given: { skill: Handle; file: string; line?: number } = $props();
  const draft = untrack(() => new Draft(app, given.skill, given.file));
  const { skill, file } = draft;
  const detail = live(() => ({ ask: "detail", skill, copies: null }));
  const isOwnFile = $derived(file === (detail.value?.file ?? SKILL_FILE));
  const isMarkdown = /\.md$/i.test(file);
  const page = live(() => (draft.disk && isMarkdown ? { ask: "readPage", text: draft.restedText } : undefined));
  const checked = live(() =>
    draft.disk && isOwnFile && !draft.isGone ? { ask: "findingsOf", skill, text: draft.restedText } : undefined,
  );
  const findings = $derived(checked.value ?? []);
  const gravest = $derived(findings.find(({ severity }) => severity !== "hint"));
  const descriptionOn = (page?: Page | null): string =>
    page?.fields.find(({ key }) => key === "description")?.value ?? "";
  const description = $derived(descriptionOn(page.value));
  const savedDescription = $derived(descriptionOn(detail.value?.page));
  let tab = $state<"preview" | "form" | "checks" | "triggers">("preview");
  /** A narrow window has room for the text or for the pane, and not for both. */
  let showsPane = $state(false);
  let goal = $state.raw(untrack(() => (given.line === undefined ? undefined : { line: given.line })));

  function show(other: string, line: number): void {
    showsPane = false;
    if (other === file) goal = { line };
    else workspace.editing = { skill, file: other, line };
  }

  function explain(finding: Finding): void {
    tab = "checks";
    show(finding.file, finding.line);
    showsPane = true;
  }

  /** A fix of the text alone is made in the editor. One of the encoding or of other files is a change of its own. */
  async function mend({ code, fixed }: Finding): Promise<void> {
    if (fixed !== undefined) {
      // The fix is a whole text, and would take back whatever was typed since the checks ran.
      if (draft.text === draft.restedText) draft.replace(fixed);
      return;
    }
    await draft.save();
    fix(workspace, [skill], code);
  }

  $effect(() => {
    void workspace.revision;
    untrack(() => void draft.read());
  });

  workspace.draft = draft;
  onDestroy(async () => {
    await draft.flushed();
    if (workspace.draft === draft) workspace.draft = undefined;
    // The detail pane tells of unsaved text, and should hear of it.
    workspace.lookAgain();
  });

  function onkeydown(event: KeyboardEvent): void {
    if (chordOf(event) === "Mod+S") {
      event.preventDefault();
      void (draft.isGone ? draft.saveBack() : draft.save());
    }
  }

  function discard(): void {
    const run = (): void => draft.goOnWith(draft.disk?.text ?? "");
    app.dialog = {
      kind: "warn",
      title: t("Discard your edits?"),
      text: t("{file} will be shown as it is on disk.", { file }),
      confirm: t("Discard them"),
      run,
    };
  }
</script>

<svelte:window {onkeydown} onblur={() => draft.flushed()} />

<section class="editor" aria-label={t("Editor")}>
  <header class="line">
    <button class="button" onclick={() => (workspace.editing = undefined)}>
      <ArrowLeft aria-hidden="true" />{t("Back")}
    </button>
    <h1>{detail.value?.name ?? file}</h1>
    <select
      class="box"
      aria-label={t("File")}
      value={file}
      onchange={({ currentTarget }) => (workspace.editing = { skill, file: currentTarget.value })}
    >
      {#each detail.value?.files ?? [{ path: file }] as { path } (path)}<option>{path}</option>{/each}
    </select>
    {#if isMarkdown}<button class="button turn" onclick={() => (showsPane = !showsPane)}>
        {showsPane ? t("Show the text") : t("Preview")}
      </button>{/if}
    <span class="end dim fixed" role="status">{draft.isDirty || draft.isGone ? t("Not saved yet") : t("Saved")}</span>
    {#if draft.isDirty}<button class="button" onclick={discard}>{t("Discard")}</button>{/if}
    <button
      class="button main"
      disabled={!draft.isDirty || draft.isInConflict || draft.isGone}
      onclick={() => draft.save()}
    >
      {t("Save")}
    </button>
  </header>
  {#each [draft.failure, draft.disk?.locked].filter(Boolean) as trouble, index (index)}
    <p class="trouble" role="alert"><Sentence text={trouble} /></p>
  {/each}
  {#if draft.isGone}
    <p class="trouble line" role="alert">
      {t("This file has been moved or deleted. What you type is kept under Activity.")}
      <button class="button end" onclick={() => draft.saveBack()}>{t("Save it where it was")}</button>
    </p>
  {/if}
  {#if draft.isInConflict}<Conflict {draft} />{/if}
  {#if draft.disk?.text === null}
    <p class="nothing">{t("This file is not text, so it cannot be edited here.")}</p>
  {:else if draft.disk}
    <div class={["split", { turned: showsPane && isMarkdown }]}>
      <Code
        {goal}
        marked={findings.filter((finding) => finding.file === file && finding.severity !== "hint")}
        {file}
        text={draft.text}
        readOnly={draft.disk.locked !== null}
        onchange={(text) => draft.type(text)}
      />
      <!-- The pane is there before its content, so that the text does not jump from under a click. -->
      {#if isMarkdown}
        <div class="page stack">
          {#if isOwnFile}<Tabs
              label={t("Beside the text")}
              bind:value={tab}
              tabs={[
                ["preview", t("Preview")],
                ["form", t("Frontmatter form")],
                ["checks", t("Checks"), checked.value ? findings.length : undefined],
                ["triggers", t("Triggers")],
              ]}
            />{/if}
          {#if isOwnFile && !draft.isGone && tab !== "form" && (tab === "triggers" || description !== savedDescription)}
            <SharedWords {skill} {description} />
          {/if}
          {#if page.value && isOwnFile && tab === "form"}
            <Form
              page={page.value}
              disabled={draft.disk.locked !== null}
              onchange={(path, value) => draft.setField(path, value)}
            >
              <SharedWords {skill} {description} />
            </Form>
          {:else if isOwnFile && tab === "checks"}{#if checked.value}<Findings
                {findings}
                onfix={mend}
                onshow={show}
              />{/if}
          {:else if isOwnFile && tab === "triggers"}
            <Triggers {skill} text={draft.restedText} />
          {:else if page.value}
            <Markdown nodes={page.value.body} />
          {/if}
        </div>
      {/if}
    </div>
    {#if checked.failure}
      <p class="gravest line" role="alert">{t("The checks failed: {cause}", { cause: checked.failure.message })}</p>
    {:else if gravest}
      <p class="gravest line" role="status">
        <SeverityTag severity={gravest.severity} />
        <button class="message" onclick={() => explain(gravest)}>
          {t("Line {line}: {message}", { line: gravest.line, message: gravest.message })}
        </button>
        {#if gravest.fix}<button class="link end" onclick={() => mend(gravest)}>{gravest.fix}</button>{/if}
      </p>
    {/if}
  {/if}
</section>

<style>
  .editor {
    position: absolute;
    inset: 0;
    z-index: 3;
    display: flex;
    flex-direction: column;
    background: var(--bg);
  }
  header {
    flex-wrap: wrap;
    padding: 12px;
    border-bottom: 1px solid var(--line);
  }
  h1 {
    font-size: 16px;
    margin-left: 4px;
  }
  select.box {
    width: auto;
    max-width: 240px;
  }
  .trouble {
    padding: 6px 12px;
    background: var(--bad-bg);
    overflow-wrap: anywhere;
  }
  .gravest {
    padding: 6px 12px;
    border-top: 1px solid var(--line);
  }
  .message {
    min-width: 0;
    max-height: calc(3 * 1.45em);
    overflow: hidden;
    overflow-wrap: anywhere;
  }
  .split {
    display: grid;
    grid-auto-flow: column;
    grid-auto-columns: 1fr;
    grid-template-rows: 100%;
    flex: 1;
    min-height: 0;
  }
  .page {
    border-left: 1px solid var(--line);
    padding-top: 8px;
  }
  .turn {
    display: none;
  }
  @media (max-width: 640px) {
    header {
      padding: 6px 12px;
      row-gap: 4px;
    }
    select.box {
      max-width: 130px;
    }
    .turn {
      display: inline-flex;
    }
    .split:not(.turned) > .page,
    .turned > :global(:not(.page)) {
      display: none;
    }
  }
</style>

<!-- A model's drafts of examples, and its try at a better description. Nothing is saved without a click. -->
<script lang="ts">
  import type { AgentId, Handle } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  import JobLine from "./JobLine.svelte";
  import { scoreOf } from "./outcomes";

  const workspace = useWorkspace();

  interface Props {
    agent: AgentId;
    skill: Handle;
    /** The description as it is on disk now. */
    present: { description: string; hash: string };
    /** What a new description would take; there is none with too few examples. */
    calls: number | null;
  }
  const { agent, skill, present, calls }: Props = $props();
  const project = $derived(workspace.overview?.project.id);
  const drafting = $derived(workspace.trials.job("draftExamples", project, agent, skill));
  const rewriting = $derived(workspace.trials.job("rewrite", project, agent, skill));
  const drafts = $derived(drafting.answer);
  const rewrite = $derived(rewriting.answer);
  let chosen = $derived(drafts?.map(({ query }) => query) ?? []);
  const isOvertaken = $derived(rewrite !== undefined && rewrite.base !== present.hash);
  const againstPresent = live(() =>
    rewrite && isOvertaken ? { ask: "diffTexts", left: present.description, right: rewrite.description } : undefined,
  );

  const draft = (): Promise<void> => drafting.run((job) => ({ ask: "draftExamples", job, agent, skill }));
  const improve = (): Promise<void> => rewriting.run((job) => ({ ask: "rewrite", job, agent, skill }));

  async function keep(): Promise<void> {
    const job = drafting;
    const add = drafts?.filter(({ query }) => chosen.includes(query)) ?? [];
    if (await perform(workspace, { do: "change-examples", skill, add, remove: [] })) job.answer = undefined;
  }

  async function use(description: string): Promise<void> {
    const job = rewriting;
    if (await perform(workspace, { do: "describe", skill, description, base: present.hash })) job.answer = undefined;
  }
</script>

<div class="line wrap">
  <button class="button" disabled={drafting.isRunning} onclick={draft}>{t("Draft examples, 1 call")}</button>
  {#if calls}
    <button class="button" disabled={rewriting.isRunning} onclick={improve}>
      {t("Suggest a description, {calls} calls", { calls })}
    </button>
  {:else}
    <span class="dim small">{t("To suggest a description, it needs four examples, of which two should trigger.")}</span>
  {/if}
</div>
<JobLine job={drafting} />
<JobLine job={rewriting} />
{#if drafts}
  <fieldset class="card stack" aria-label={t("The model's drafts")}>
    {#each drafts as { query, should_trigger } (query)}
      <label class="line">
        <input type="checkbox" value={query} bind:group={chosen} />
        <span>{query}</span>
        <span class="end fixed dim small">{should_trigger ? t("should trigger") : t("should not trigger")}</span>
      </label>
    {:else}
      <p class="dim">{t("The model had no examples that are new.")}</p>
    {/each}
    <div class="line">
      <button class="button end" onclick={() => (drafting.answer = undefined)}>{t("Discard")}</button>
      <button class="button main" disabled={chosen.length === 0} onclick={keep}>
        {t("Keep {total, plural, one {# example} other {# examples}}", { total: chosen.length })}
      </button>
    </div>
  </fieldset>
{/if}
{#if rewrite}
  {const { description, rows, before, after } = $derived(rewrite)}
  <section class="card stack" aria-label={t("The model's description")}>
    {#if isOvertaken}
      <p class="note warn" role="alert">
        {t("The description has changed since this was suggested, so the scores no longer hold.")}
      </p>
      <Diff rows={againstPresent.value ?? []} heads={[t("Now"), t("Suggested")]} />
    {:else}
      <Diff
        {rows}
        heads={[
          t("Now: {score} pass", { score: scoreOf(before) }),
          t("Suggested: {score} pass", { score: scoreOf(after) }),
        ]}
      />
    {/if}
    <div class="line">
      {#if !isOvertaken}<span class="dim small">
          {t("Both were scored on examples that the model did not see.")}
        </span>{/if}
      <button class="button end" onclick={() => (rewriting.answer = undefined)}>{t("Discard")}</button>
      {#if isOvertaken}
        <button class="button" onclick={() => use(description)}>{t("Replace the current description")}</button>
      {:else}
        <button class="button main" onclick={() => use(description)}>{t("Use this description")}</button>
      {/if}
    </div>
  </section>
{/if}

<style>
  .card {
    padding: 10px 14px;
    gap: 6px;
    overflow-wrap: anywhere;
  }
</style>

<!-- A model's drafts of examples, and its try at a better description. Nothing is saved without a click. -->
<script lang="ts">
  import type { AgentId, Example, Handle, Rewrite } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import { Job } from "./job.svelte";
  import JobLine from "./JobLine.svelte";
  import { scoreOf } from "./outcomes";

  const workspace = useWorkspace();

  /** `calls` is what a new description would take; there is none with too few examples. */
  const { agent, skill, calls }: { agent: AgentId; skill: Handle; calls: number | null } = $props();
  const job = new Job();
  let drafts = $state.raw<Example[]>();
  let chosen = $state<string[]>([]);
  let rewrite = $state.raw<Rewrite>();

  async function draft(): Promise<void> {
    drafts = await job.run({ ask: "draftExamples", agent, skill });
    chosen = drafts?.map(({ query }) => query) ?? [];
  }

  async function improve(): Promise<void> {
    rewrite = await job.run({ ask: "rewrite", agent, skill });
  }

  async function keep(): Promise<void> {
    const add = drafts?.filter(({ query }) => chosen.includes(query)) ?? [];
    await perform(workspace, { do: "change-examples", skill, add, remove: [] });
    drafts = undefined;
  }

  async function use(description: string): Promise<void> {
    await perform(workspace, { do: "describe", skill, description });
    rewrite = undefined;
  }
</script>

<div class="line wrap">
  <button class="button" disabled={job.isRunning} onclick={draft}>{t("Draft examples, 1 call")}</button>
  {#if calls}
    <button class="button" disabled={job.isRunning} onclick={improve}>
      {t("Suggest a description, {calls} calls", { calls })}
    </button>
  {:else}
    <span class="dim small">{t("With four examples, of which two should trigger, it can suggest a description.")}</span>
  {/if}
</div>
<JobLine {job} />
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
      <button class="button end" onclick={() => (drafts = undefined)}>{t("Discard")}</button>
      <button class="button main" disabled={chosen.length === 0} onclick={keep}>
        {t("Keep {total, plural, one {# example} other {# examples}}", { total: chosen.length })}
      </button>
    </div>
  </fieldset>
{/if}
{#if rewrite}
  {const { description, rows, before, after } = $derived(rewrite)}
  <section class="card stack" aria-label={t("The model's description")}>
    <Diff
      {rows}
      heads={[
        t("Now: {score} pass", { score: scoreOf(before) }),
        t("Suggested: {score} pass", { score: scoreOf(after) }),
      ]}
    />
    <div class="line">
      <span class="dim small">{t("Both were scored on examples that the model did not see.")}</span>
      <button class="button end" onclick={() => (rewrite = undefined)}>{t("Discard")}</button>
      <button class="button main" onclick={() => use(description)}>{t("Use this description")}</button>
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

<!-- A skill's examples, each with its last result and the one from before the description changed. -->
<script lang="ts">
  import X from "~icons/lucide/x";
  import type { AgentId, Handle, TriggerSettings } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  import { compare, resultIn } from "./comparison";
  import JobLine from "./JobLine.svelte";
  import Outcome from "./Outcome.svelte";
  import { detailsOf, respondentOf, scoreOf, summaryOf } from "./outcomes";
  import Suggest from "./Suggest.svelte";

  const workspace = useWorkspace();

  const { agent, skill, settings }: { agent: AgentId; skill: Handle; settings?: TriggerSettings } = $props();
  const answer = live(() => ({ ask: "examples", agent, skill }));
  const runnable = live(() => ({ ask: "countExamples", agent, skills: [skill] }));
  const job = $derived(workspace.trials.job("testExamples", workspace.overview?.project.id, agent, skill));
  /** Such a run is not kept, so only this tells of it. */
  const unanswered = $derived(job.answer?.results.every(({ outcome }) => outcome === "error") && job.answer.results[0]);

  const run = (): Promise<void> => job.run((job) => ({ ask: "testExamples", job, agent, skills: [skill] }));

  const remove = (query: string): Promise<boolean> =>
    perform(workspace, { do: "change-examples", skill, add: [], remove: [query] });
</script>

<section class="stack" aria-label={t("Examples")}>
  <div class="line">
    <h2>{t("Examples")}</h2>
    {#if settings && runnable.value}
      <button class="button end" disabled={job.isRunning} onclick={run}>
        {t("Run them, {calls, plural, one {# call} other {# calls}}", { calls: runnable.value * settings.runs })}
      </button>
    {/if}
  </div>
  <JobLine {job} />
  {#if unanswered}<p class="note bad" role="alert">{unanswered.causes.join(" ")}</p>{/if}
  <Loaded from={answer}>
    {#snippet children({ examples, latest, earlier, isStale, heldOut, description, descriptionHash })}
      {const comparison = $derived(earlier && latest && compare(earlier, latest, examples))}
      {const results = $derived(examples.flatMap((example) => resultIn(latest, example) ?? []))}
      {#if latest && results.length > 0}
        <div role="status">
          <p>{summaryOf(results)}</p>
          <p class="dim small">
            {respondentOf(latest.respondent) || latest.asked} · {when(latest.at)}
            {#if results.length < examples.length}
              · {t("{total} not run yet", { total: examples.length - results.length })}
            {/if}
          </p>
          {#if earlier && comparison?.kind === "other-model"}
            <p class="dim small">
              {t("The run before the description changed asked {model}, so it is not compared.", {
                model: respondentOf(earlier.respondent) || earlier.asked,
              })}
            </p>
          {:else if comparison?.kind === "alike" && comparison.after.length > 0}
            <p class="dim small">
              {t("{after} pass now; {before} passed before the description changed.", {
                after: scoreOf(comparison.after),
                before: scoreOf(comparison.before),
              })}
              {#if comparison.after.length < results.length}{t(
                  "That counts the examples that both runs answered.",
                )}{/if}
              {#if comparison.neighboursChanged}{t("Other skills have changed since then too.")}{/if}
            </p>
          {/if}
        </div>
        {#if isStale}<p class="note warn">{t("These results are stale: the listing has changed since.")}</p>{/if}
      {/if}
      {#if examples.length === 0}
        <p class="dim">
          {t("None yet. Type a request above, and keep it. They are saved in evals/trigger-evals.json.")}
        </p>
      {:else}
        <table class="rows">
          <tbody>
            {#each examples as example, index (index)}
              {const result = $derived(resultIn(latest, example))}
              {const before = $derived(comparison?.kind === "alike" ? resultIn(earlier, example) : undefined)}
              <tr>
                <td class="tight dim small">
                  {example.should_trigger ? t("should trigger") : t("should not trigger")}
                </td>
                <td class="query">
                  {example.query}
                  {#if result}<p class="dim small">{detailsOf(result)}</p>{/if}
                </td>
                <td class="tight">
                  {#if result && before && before.outcome !== result.outcome}<Outcome result={before} /> →{/if}
                  {#if result}<Outcome {result} />{/if}
                </td>
                <td class="tight">
                  <button
                    aria-label={t("Remove the example")}
                    class="dim"
                    onclick={onFirstClick(() => remove(example.query))}
                  >
                    <X />
                  </button>
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
      {#if settings?.ask === "model"}<Suggest
          {agent}
          {skill}
          present={{ description, hash: descriptionHash }}
          calls={heldOut && 1 + 2 * heldOut * settings.runs}
        />{/if}
    {/snippet}
  </Loaded>
</section>

<style>
  .stack {
    gap: 8px;
  }
  .query {
    overflow-wrap: anywhere;
  }
</style>

<!-- A skill's examples, each with its last result and the one from before the description changed. -->
<script lang="ts">
  import X from "~icons/lucide/x";
  import type { AgentId, Example, ExampleResult, Handle, TestRun, TriggerSettings } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import { Job } from "./job.svelte";
  import JobLine from "./JobLine.svelte";
  import Outcome from "./Outcome.svelte";
  import { detailsOf, scoreOf, summaryOf } from "./outcomes";
  import Suggest from "./Suggest.svelte";

  const workspace = useWorkspace();

  const { agent, skill, settings }: { agent: AgentId; skill: Handle; settings?: TriggerSettings } = $props();
  const answer = live(() => ({ ask: "examples", agent, skill }));
  const runnable = live(() => ({ ask: "countExamples", agent, skills: [skill] }));
  const job = new Job();

  async function run(): Promise<void> {
    const results = await job.run({ ask: "testExamples", agent, skills: [skill] });
    // Such a run is not kept, so only this tells of it.
    if (results?.every(({ outcome }) => outcome === "error")) job.failure = results[0]?.causes.join(" ");
    workspace.lookAgain();
  }

  function resultIn(run: TestRun | null, { query, should_trigger }: Example): ExampleResult | undefined {
    return run?.results.find((result) => result.query === query && result.should_trigger === should_trigger);
  }

  const remove = (query: string): Promise<void> =>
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
  <Loaded from={answer}>
    {#snippet children({ examples, latest, earlier, isStale, heldOut })}
      {#if latest}
        <div role="status">
          <p>{summaryOf(latest.results)}</p>
          <p class="dim small">
            {latest.asked} · {when(latest.at)}
            {#if earlier}
              · {t("{after} pass, and {before} did before the description changed", {
                after: scoreOf(latest.results),
                before: scoreOf(earlier.results),
              })}
            {/if}
          </p>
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
              {const before = $derived(resultIn(earlier, example))}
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
      {#if settings?.ask === "model"}<Suggest {agent} {skill} calls={heldOut && 1 + 2 * heldOut * settings.runs} />{/if}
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

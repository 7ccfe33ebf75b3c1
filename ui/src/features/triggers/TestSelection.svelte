<!-- Runs the examples of several skills, and lists those that did not pass. -->
<script lang="ts">
  import type { AgentId, Handle } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  import JobLine from "./JobLine.svelte";
  import Outcome from "./Outcome.svelte";
  import { detailsOf, respondentOf, summaryOf } from "./outcomes";

  const workspace = useWorkspace();

  const { agent, skills, runs }: { agent: AgentId; skills: Handle[]; runs: number } = $props();
  const runnable = live(() => ({ ask: "countExamples", agent, skills }));
  const job = $derived(workspace.trials.job("testExamples", workspace.overview?.project.id, agent, skills));

  const run = (): Promise<void> => job.run((job) => ({ ask: "testExamples", job, agent, skills }));
</script>

<Loaded from={runnable}>
  {#snippet children(total)}
    {#if total === 0}
      <p class="note">{t("None of these skills has examples that can be run. Add some on a skill's Triggers tab.")}</p>
    {:else}
      <div>
        <button type="button" class="button main" disabled={job.isRunning} onclick={run}>
          {t("Run them, {calls, plural, one {# call} other {# calls}}", { calls: total * runs })}
        </button>
      </div>
    {/if}
  {/snippet}
</Loaded>
<JobLine {job} />
{#if job.answer}
  {const { results, respondent } = $derived(job.answer)}
  <p role="status"><b>{summaryOf(results)}</b> <span class="dim small">{respondentOf(respondent)}</span></p>
  <table class="rows">
    <tbody>
      {#each results.filter(({ passed }) => !passed) as result, index (index)}
        <tr>
          <th class="tight">{result.skill}</th>
          <td>
            {result.query}
            <p class="dim small">{detailsOf(result)}</p>
          </td>
          <td class="tight"><Outcome {result} /></td>
        </tr>
      {/each}
    </tbody>
  </table>
{/if}

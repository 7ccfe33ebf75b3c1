<!-- Runs the examples of several skills, and lists those that did not pass. -->
<script lang="ts">
  import type { AgentId, ExampleResult, Handle } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { Job } from "./job.svelte";
  import JobLine from "./JobLine.svelte";
  import Outcome from "./Outcome.svelte";
  import { detailsOf, summaryOf } from "./outcomes";

  const workspace = useWorkspace();

  const { agent, skills, runs }: { agent: AgentId; skills: Handle[]; runs: number } = $props();
  const runnable = live(() => ({ ask: "countExamples", agent, skills }));
  const job = new Job();
  let results = $state.raw<ExampleResult[]>();

  async function run(): Promise<void> {
    results = undefined;
    results = await job.run({ ask: "testExamples", agent, skills });
    workspace.lookAgain();
  }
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
{#if results}
  <p role="status"><b>{summaryOf(results)}</b></p>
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

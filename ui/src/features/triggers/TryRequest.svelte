<!-- Which skill one request calls for, with the winner's description beside this skill's. -->
<script lang="ts">
  import type { AgentId, Handle } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  import JobLine from "./JobLine.svelte";
  import { respondentOf } from "./outcomes";

  const workspace = useWorkspace();

  interface Props {
    agent: AgentId;
    skill: Handle;
    /** What the editor holds, if the skill is open there. */
    text: string | null;
    canAsk: boolean;
  }
  const { agent, skill, text, canAsk }: Props = $props();
  const outlook = live(() => ({ ask: "outlook", agent, skill, text }));
  const obstacle = $derived(outlook.value?.obstacle);
  const job = $derived(workspace.trials.job("tryRequest", workspace.overview?.project.id, agent, skill));
  const request = $derived(job.typed.trim());

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (canAsk && request && !obstacle)
      await job.run((job) => ({ ask: "tryRequest", job, agent, skill, request, text }));
  }

  /** The most often first. */
  function counted(picked: (string | null)[]): [string | null, number][] {
    const times = (name: string | null): number => picked.filter((other) => other === name).length;
    return [...new Set(picked)].map((name): [string | null, number] => [name, times(name)]).sort((a, b) => b[1] - a[1]);
  }

  function keep(should_trigger: boolean): Promise<boolean> {
    return perform(workspace, { do: "change-examples", skill, add: [{ query: request, should_trigger }], remove: [] });
  }
</script>

<section class="stack" aria-label={t("Try a request")}>
  {#if obstacle}<p class="note warn"><Sentence text={obstacle} /></p>{/if}
  <form class="line" onsubmit={submit}>
    <TextBox
      name="request"
      aria-label={t("A request, as a user would type it")}
      placeholder={t("A request, as a user would type it")}
      bind:value={job.typed}
    />
    <button class="button main" disabled={!canAsk || !request || job.isRunning || !!obstacle}>
      {t("Try it")}
    </button>
  </form>
  {#if request}
    <p class="line wrap small">
      <span class="dim">{t("Keep it as an example that")}</span>
      <button class="link" onclick={() => keep(true)}>{t("should trigger")}</button>
      <button class="link" onclick={() => keep(false)}>{t("should not trigger")}</button>
    </p>
  {/if}
  <JobLine {job} />
  {#if job.answer}
    {const { name, tally, descriptions, respondent, listing } = $derived(job.answer)}
    {const picks = $derived(counted(tally.picked))}
    {const rival = $derived(picks.find(([picked]) => picked !== null && picked !== name)?.[0])}
    <div class="card stack" role="status">
      <p class="line dim small">
        <span class="clip">{job.request?.request}</span><span class="end">{respondentOf(respondent)}</span>
      </p>
      {#if outlook.value && outlook.value.listing !== listing}
        <p class="note warn">
          {t("This answer is stale: it is from before your last edit, or another change to the listing.")}
        </p>
      {/if}
      {#each picks as [picked, times] (picked)}
        <p>
          <b>{picked ?? t("No skill")}</b>
          {t("picked in {times} of {total}", { times, total: tally.picked.length })}
        </p>
      {/each}
      {#if tally.errors.length > 0}
        <p class="note warn">
          {t("{errors} without an answer: {causes}", {
            errors: tally.errors.length,
            causes: [...new Set(tally.errors)].join(" "),
          })}
        </p>
      {/if}
      {#if rival && Object.hasOwn(descriptions, rival)}
        <div class="pair">
          {#each [name, rival] as one (one)}
            <div class="note">
              <b>{one}</b>
              <p>{descriptions[one]}</p>
            </div>
          {/each}
        </div>
      {/if}
    </div>
  {/if}
</section>

<style>
  .stack {
    gap: 6px;
  }
  .card {
    padding: 10px 14px;
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 8px;
  }
</style>

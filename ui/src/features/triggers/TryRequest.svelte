<!-- Which skill one request calls for, with the winner's description beside this skill's. -->
<script lang="ts">
  import type { AgentId, Handle, Tried } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import { Job } from "./job.svelte";
  import JobLine from "./JobLine.svelte";

  const workspace = useWorkspace();

  interface Props {
    agent: AgentId;
    skill: Handle;
    /** What the editor holds, if the skill is open there. */
    text: string | null;
    canAsk: boolean;
  }
  const { agent, skill, text, canAsk }: Props = $props();
  const obstacle = live(() => ({ ask: "obstacle", agent, skill, text }));
  const job = new Job();
  let typed = $state("");
  let shown = $state.raw<{ request: string; text: string | null; tried: Tried }>();
  const request = $derived(typed.trim());

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (!canAsk || !request || obstacle.value) return;
    const asked = { request, text };
    shown = undefined;
    const tried = await job.run({ ask: "tryRequest", agent, skill, ...asked });
    if (tried) shown = { ...asked, tried };
  }

  /** The most often first. */
  function counted(picked: (string | null)[]): [string | null, number][] {
    const times = (name: string | null): number => picked.filter((other) => other === name).length;
    return [...new Set(picked)].map((name): [string | null, number] => [name, times(name)]).sort((a, b) => b[1] - a[1]);
  }

  function keep(should_trigger: boolean): Promise<void> {
    return perform(workspace, { do: "change-examples", skill, add: [{ query: request, should_trigger }], remove: [] });
  }
</script>

<section class="stack" aria-label={t("Try a request")}>
  {#if obstacle.value}<p class="note warn">{obstacle.value}</p>{/if}
  <form class="line" onsubmit={submit}>
    <TextBox
      name="request"
      aria-label={t("A request, as a user would type it")}
      placeholder={t("A request, as a user would type it")}
      bind:value={typed}
    />
    <button class="button main" disabled={!canAsk || !request || job.isRunning || !!obstacle.value}>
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
  {#if shown}
    {const { name, tally, descriptions } = $derived(shown.tried)}
    {const picks = $derived(counted(tally.picked))}
    {const rival = $derived(picks.find(([picked]) => picked !== null && picked !== name)?.[0])}
    <div class="card stack" role="status">
      <p class="dim small clip">{shown.request}{shown.text === text ? "" : ` · ${t("before your last edit")}`}</p>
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

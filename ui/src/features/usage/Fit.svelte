<!-- The smallest change that brings an agent under its budget, with a bar that follows the ticks. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { VList } from "virtua/svelte";
  import type { AgentId, Candidate, Intent, Means } from "../../backend";
  import { ago, number, share, skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Meter from "../../parts/Meter.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { toggle } from "../../parts/toggle";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const workspace = useWorkspace();

  const ROW = 28;
  const ROWS_IN_SIGHT = 8;
  const MEANS: Record<Means, string> = {
    "name-only": t("List its name only"),
    unlisted: t("Keep it as a command only"),
    "switched-off": t("Switch off"),
  };

  const { agent }: { agent: AgentId } = $props();
  const answer = live(() => ({ ask: "fitting", agent }));
  /** Where the user departs from the proposal. */
  const turned = new SvelteSet<string>();
  const isTicked = ({ id, proposed }: Candidate): boolean => proposed !== turned.has(id);
  const chosen = $derived(answer.value?.skills.filter(isTicked) ?? []);
  const saving = $derived(chosen.reduce((sum, { saving }) => sum + saving, 0));

  const intent = $derived.by((): Intent | undefined => {
    if (chosen.length === 0) return undefined;
    const nameOnly = chosen.filter(({ means }) => means === "name-only").map(({ id }) => id);
    const unlisted = chosen.filter(({ means }) => means !== "name-only").map(({ id }) => id);
    return { do: "fit", agent, nameOnly, unlisted };
  });

  function used({ uses, last }: Candidate): string {
    if (uses === null) return "";
    if (last === null) return t("no use in the logs");
    return t("{uses, plural, one {# use} other {# uses}}, {when}", { uses, when: ago(last) });
  }
</script>

<PlanDialog
  title={t("Fit {agent} to its budget", { agent: workspace.nameOf(agent) })}
  confirm={chosen.some(({ means }) => means === "switched-off")
    ? t("Switch off {skills}", { skills: skillCount(chosen.length) })
    : t("Trim {skills} in the listing", { skills: skillCount(chosen.length) })}
  {intent}
>
  <Loaded from={answer}>
    {#snippet children({ budget, skills, obstacle })}
      {const after = $derived({ ...budget, needed: budget.needed - saving })}
      <div class="bars" role="status">
        <span>{t("Now")}</span><Meter {budget} /><b>{number(share(budget))}%</b>
        <span>{t("After")}</span><Meter budget={after} /><b>{number(share(after))}%</b>
      </div>
      {#if obstacle && chosen.length === 0}<p class="note warn"><Sentence text={obstacle} /></p>{/if}
      <p class="dim small">
        {skills.some(({ uses }) => uses)
          ? t("The least used come first.")
          : t("No log shows a use of these, so the costliest come first.")}
        {t("Only the agent's own settings change, and no skill's file.")}
      </p>
      <div class="card">
        <VList
          data={skills}
          getKey={({ id }) => id}
          itemSize={ROW}
          style="height: {ROW * Math.min(ROWS_IN_SIGHT, skills.length)}px"
        >
          {#snippet children(skill)}
            <label class="line" style:height="{ROW}px">
              <input
                type="checkbox"
                aria-label={skill.name}
                checked={isTicked(skill)}
                onchange={() => toggle(turned, skill.id)}
              />
              <span class="clip">{skill.name}</span>
              <span class="dim small fixed">{used(skill)}</span>
              <span class="dim small end fixed">{isTicked(skill) ? MEANS[skill.means] : ""}</span>
            </label>
          {/snippet}
        </VList>
      </div>
    {/snippet}
  </Loaded>
</PlanDialog>

<style>
  .bars {
    display: grid;
    grid-template-columns: auto 1fr 48px;
    gap: 4px 12px;
    align-items: center;
  }
  .bars b {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
  label {
    padding: 0 14px;
  }
</style>

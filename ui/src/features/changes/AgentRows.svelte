<!-- Each agent's skills and budget in one project, before a change and after it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { AgentChange, AgentId } from "../../backend";
  import { number } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { code, listed, t } from "../../words";
  import { strainsBudget } from "./agent-changes";

  const workspace = useWorkspace();

  /** More names than this are counted. The verdicts and the files have them all. */
  const NAMED = 3;

  interface Props {
    heading: string;
    changes: AgentChange[];
    unchanged?: AgentId[] | undefined;
    /** For another project, the agents that fare as in the one that is shown. */
    asHere?: AgentId[] | undefined;
    /** Stands beside an agent that ends over its budget. */
    remedy?: Snippet<[AgentId]>;
  }

  const { heading, changes, unchanged = [], asHere = [], remedy }: Props = $props();

  const hasBudget = $derived(changes.some(({ after }) => after.budget_share !== null));

  const step = (before: string, after: string): string => (before === after ? before : `${before} → ${after}`);
  const percent = (share: number | null): string => (share === null ? "" : `${number(share)}%`);
  const some = (names: string[]): string =>
    names.length > NAMED ? t("{total, number} skills", { total: names.length }) : listed(names.map(code));

  function remarks({ lost, replaced, gained, unlisted, before, after }: AgentChange): string[] {
    const said = [];
    const more = after.listed - before.listed;
    if (lost.length > NAMED && lost.length + unlisted.length - gained.length > -more)
      said.push(t("Loses {skills}, some of them unlisted", { skills: some(lost) }));
    else if (lost.length > 0) said.push(t("Loses {skills}", { skills: some(lost) }));
    if (replaced.length > 0) said.push(t("Uses another copy of {skills}", { skills: some(replaced) }));
    if (unlisted.length > 0) said.push(t("Stops listing {skills}", { skills: some(unlisted) }));
    if (gained.length > 0 && said.length === 0 && more < gained.length)
      said.push(t("Gets {skills} ({total, number} unlisted)", { skills: some(gained), total: gained.length - more }));
    else if (gained.length > 0 && more !== gained.length) said.push(t("Gets {skills}", { skills: some(gained) }));
    return said;
  }
</script>

<table aria-label={heading}>
  <thead>
    <tr class="dim small">
      <th scope="col" class="who">{heading}</th>
      <th scope="col" class="figure">{t("Skills listed")}</th>
      {#if hasBudget}<th scope="col" class="figure">{t("Budget")}</th>{:else}<td class="figure"></td>{/if}
      <td></td>
    </tr>
  </thead>
  <tbody>
    {#each changes as change (change.agent)}
      {const { agent, before, after } = $derived(change)}
      <tr>
        <th scope="row">{workspace.nameOf(agent)}</th>
        <td class="figure">{step(number(before.listed), number(after.listed))}</td>
        <td class={["figure", { over: (after.budget_share ?? 0) > 100 }]}>
          {step(percent(before.budget_share), percent(after.budget_share))}
        </td>
        <td class="small">
          {#each remarks(change) as remark (remark)}<p class="dim"><Sentence text={remark} /></p>{/each}
          {#if strainsBudget(change)}{@render remedy?.(agent)}{/if}
        </td>
      </tr>
    {/each}
    {#if unchanged.length > 0}
      <tr>
        <th scope="row">{listed(unchanged.map((agent) => workspace.nameOf(agent)))}</th>
        <td class="figure dim">{t("no change")}</td>
        <td colspan="2"></td>
      </tr>
    {/if}
    {#if asHere.length > 0}
      <tr>
        <td colspan="4" class="dim small">
          {t("As above: {agents}", { agents: listed(asHere.map((agent) => workspace.nameOf(agent))) })}
        </td>
      </tr>
    {/if}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    table-layout: fixed;
    border-collapse: collapse;
  }
  th,
  td {
    padding: 6px 0;
    text-align: left;
    vertical-align: baseline;
    overflow-wrap: anywhere;
    border-bottom: 1px solid var(--line);
  }
  tbody th {
    font-weight: inherit;
  }
  .who {
    width: 30%;
  }
  .figure {
    width: 20%;
    padding-right: 16px;
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
  .over {
    color: var(--warn);
  }
</style>

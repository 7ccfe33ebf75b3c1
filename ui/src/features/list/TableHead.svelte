<!-- The heads of the table's columns: each agent with its cost, and the figures that sort the rows. -->
<script lang="ts">
  import ArrowDown from "~icons/lucide/arrow-down";
  import ArrowUp from "~icons/lucide/arrow-up";
  import type { AgentSummary, Evidence } from "../../backend";
  import { number, share } from "../../parts/format";
  import Meter from "../../parts/Meter.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import type { Column } from "../../state/order";
  import { t } from "../../words";

  const workspace = useWorkspace();
  const list = useList();

  /** Crowded columns are as narrow as an icon. They have upright names, or initials, and the cost is in the tooltip. */
  const { columns, isCrowded }: { columns: Column[]; isCrowded: boolean } = $props();
  const hasInitials = $derived(isCrowded && list.isShort);
  const TITLES: Record<Column, string> = { uses: t("Uses"), last: t("Last used"), tokens: t("Tokens") };

  const EVIDENCE: Record<Evidence, string> = {
    recorded: "",
    source: t("From source"),
    docs: t("From docs"),
    standard: t("Standard"),
  };

  function cost({ budget, tokens }: AgentSummary): string {
    if (!budget) return t("≈ {tokens} tokens", { tokens: number(tokens) });
    return t("{share}% of budget", { share: share(budget) });
  }

  const basis = ({ id, version }: AgentSummary): string | undefined =>
    version ? t("Checked against version {version}", { version }) : workspace.known(id)?.basis;
</script>

<b role="columnheader">{t("Skill")}</b>
{#each workspace.agents as agent (agent.id)}
  <div
    role="columnheader"
    class={["agent", { crowded: isCrowded, upright: isCrowded && !hasInitials }]}
    title="{agent.name} · {cost(agent)} · {basis(agent)}"
  >
    <div class="words">
      <b>{hasInitials ? workspace.initials.get(agent.id) : agent.name}</b>
      {#if !agent.version && !hasInitials}
        <small class="dim">{EVIDENCE[workspace.known(agent.id)?.evidence ?? "recorded"]}</small>
      {/if}
      {#if !isCrowded}<small class="dim">{cost(agent)}</small>{/if}
    </div>
    <div class="meter">
      {#if agent.budget}<Meter budget={agent.budget} />{/if}
    </div>
  </div>
{/each}
{#each columns as column (column)}
  {const order = $derived(list.order?.column === column ? list.order : undefined)}
  <div role="columnheader" aria-sort={order && (order.isRising ? "ascending" : "descending")}>
    <button class="line" onclick={() => list.sortBy(column)} onkeydown={(event) => event.stopPropagation()}>
      {#if order?.isRising}<ArrowUp aria-hidden="true" />{:else if order}<ArrowDown aria-hidden="true" />{/if}
      <b>{TITLES[column]}</b>
    </button>
  </div>
{/each}

<style>
  [role="columnheader"] {
    padding: 0 6px 6px;
  }
  [role="columnheader"]:first-child {
    padding-left: 36px;
  }
  b,
  small {
    display: block;
  }
  .crowded {
    padding: 0 3px 4px 1px;
    text-align: center;
  }
  .upright .words {
    display: flex;
    flex-direction: column;
    justify-content: center;
    width: 26px;
    height: 112px;
    writing-mode: vertical-rl;
    text-orientation: sideways;
    rotate: 180deg;
    line-height: 13px;
    text-align: start;
  }
  .crowded .meter {
    width: 26px;
  }
  .upright small {
    font-size: 10px;
  }
  button {
    gap: 2px;
    margin-left: auto;
    max-width: 100%;
  }
</style>

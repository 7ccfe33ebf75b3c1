<!-- The heads of the matrix's columns: each agent with its cost, and the figures that sort the rows. -->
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

  const { columns }: { columns: Column[] } = $props();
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
  <div role="columnheader" title="{agent.name} · {cost(agent)} · {basis(agent)}">
    <b class="clip">{agent.name}</b>
    <small class="dim clip">{cost(agent)}</small>
    {#if agent.budget}<Meter budget={agent.budget} />{/if}
    {#if !agent.version}<small class="dim clip">
        {EVIDENCE[workspace.known(agent.id)?.evidence ?? "recorded"]}
      </small>{/if}
  </div>
{/each}
{#each columns as column (column)}
  {const order = $derived(list.order?.column === column ? list.order : undefined)}
  <div role="columnheader" aria-sort={order && (order.isRising ? "ascending" : "descending")}>
    <button class="line" onclick={() => list.sortBy(column)} onkeydown={(event) => event.stopPropagation()}>
      {#if order?.isRising}<ArrowUp aria-hidden="true" />{:else if order}<ArrowDown aria-hidden="true" />{/if}
      <b class="clip">{TITLES[column]}</b>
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
  button {
    gap: 2px;
    margin-left: auto;
    max-width: 100%;
  }
</style>

<!-- Skills down, agents across. A cell opens its cause, and what would change it. -->
<script lang="ts">
  import { tick } from "svelte";
  import type { AgentId, AgentSummary, Handle } from "../../backend";
  import { roughly } from "../../parts/format";
  import Meter from "../../parts/Meter.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { isRow, keyOf } from "../../state/filter";
  import { t } from "../../words";
  import Heading from "./Heading.svelte";
  import Items from "./Items.svelte";
  import { onItemClick, onItemMenu, onListKey } from "./keys";

  const workspace = useWorkspace();
  const list = useList();

  const targets = $derived(new Set(list.targets));
  let grid = $state<HTMLElement>();
  /** 0 is the skill's name, and the agents follow. */
  let column = $state(0);
  let opened = $state.raw<{ skill: Handle; agent: AgentId; anchor: HTMLElement }>();
  const current = $derived(list.items[list.index]);
  const cellId = $derived(current && `cell-${list.index}-${isRow(current) ? column : 0}`);

  function cost({ version, budget, tokens }: AgentSummary): string {
    if (version === null) return t("Not verified");
    if (!budget) return t("≈ {tokens} tokens", { tokens: roughly(tokens) });
    return budget.needed > budget.limit
      ? t("Over budget")
      : t("{share}% of budget", { share: Math.round((100 * budget.needed) / budget.limit) });
  }

  function open(): void {
    const [agent, anchor] = [workspace.agents[column - 1], document.getElementById(cellId ?? "")];
    if (!isRow(current)) return;
    if (agent && anchor) opened = { skill: current.id, agent: agent.id, anchor };
    else list.select(current);
  }

  async function close(): Promise<void> {
    opened = undefined;
    // The card holds the focus for as long as it is there.
    await tick();
    grid?.focus();
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const wasClosed = list.targets.length === 0;
    if (step && isRow(current)) column = Math.max(0, Math.min(workspace.agents.length, column + step));
    else if (["Enter", " "].includes(event.key) && isRow(current) && (column > 0 || wasClosed)) open();
    else if (event.key === "Escape") [list.selected, list.chosen] = [undefined, []];
    else {
      onListKey(workspace, event);
      // Moving about does not open the pane, which would cover the cells.
      if (wasClosed && !event.shiftKey) list.selected = undefined;
      return;
    }
    event.preventDefault();
  }
</script>

<div
  id="rows"
  bind:this={grid}
  role="grid"
  tabindex="0"
  aria-label={t("Skills and agents")}
  aria-rowcount={list.items.length + 1}
  aria-activedescendant={cellId}
  style:--agents={workspace.agents.length}
  {onkeydown}
>
  <div role="row" class="head">
    <b role="columnheader">{t("Skill")}</b>
    {#each workspace.agents as agent (agent.id)}
      <div
        role="columnheader"
        title={agent.version
          ? t("Checked against version {version}", { version: agent.version })
          : t("Judged by the standard alone")}
      >
        <b class="clip">{agent.name}</b>
        <small class="dim clip">{cost(agent)}</small>
        {#if agent.budget}<Meter budget={agent.budget} />{/if}
      </div>
    {/each}
  </div>
  <Items rowHeight={33} head={52}>
    {#snippet children(item, index)}
      <!-- svelte-ignore a11y_interactive_supports_focus (the grid has the focus and the keys) -->
      <div
        role="row"
        class={{ row: isRow(item) }}
        aria-rowindex={index + 2}
        oncontextmenu={(event) => onItemMenu(workspace, event, item)}
        aria-selected={isRow(item) && targets.has(item.id)}
      >
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the grid has the focus and the keys) -->
        <div
          id="cell-{index}-0"
          role="gridcell"
          class={{ cursor: cellId === `cell-${index}-0` }}
          onclick={(event) => (grid?.focus(), (column = 0), onItemClick(workspace, event, item))}
        >
          {#if isRow(item)}<span class="clip" title={item.description}>{item.name}</span>{:else}<Heading
              heading={item}
            />{/if}
        </div>
        {#each isRow(item) ? item.cells : [] as cell, at (at)}
          {const id = $derived(`cell-${index}-${at + 1}`)}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the grid has the focus and the keys) -->
          <div
            {id}
            role="gridcell"
            class={{ cursor: cellId === id, open: opened && cellId === id }}
            onclick={() => (([list.cursor, column] = [keyOf(item), at + 1]), open())}
          >
            {#if !cell}
              <span class="dash dim" role="img" aria-label={t("Not seen")}>–</span>
            {:else if cell.warning && cell.status === "listed"}
              <Tag mark="warning" word={cell.warning} />
            {:else}
              <Tag mark={cell.status} />
            {/if}
          </div>
        {/each}
      </div>
    {/snippet}
  </Items>
</div>

{#if opened}
  {#await import("./CellCard.svelte") then { default: CellCard }}{#key opened}<CellCard
        {...opened}
        onclose={close}
      />{/key}{/await}
{/if}

<style>
  .head,
  .row {
    display: grid;
    grid-template-columns: minmax(120px, 1.5fr) repeat(var(--agents), 1fr);
  }
  .head {
    position: sticky;
    top: 0;
    z-index: 1;
    height: 52px;
    background: var(--bg);
  }
  .head > * {
    padding: 0 8px 6px;
  }
  .head > :first-child,
  .row > :first-child {
    padding-left: 12px;
  }
  .head :is(b, small) {
    display: block;
  }
  .row {
    height: 33px;
    border-bottom: 1px solid var(--line);
  }
  .row > * {
    display: flex;
    align-items: center;
    padding: 0 2px;
    cursor: pointer;
  }
  .row > :hover {
    background: var(--hover);
  }
  .row[aria-selected="true"],
  .row > .open {
    background: var(--pick);
  }
  .dash {
    padding-left: 9px;
  }
</style>

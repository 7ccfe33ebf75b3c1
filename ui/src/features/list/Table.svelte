<!-- Skills down, agents across. A cell opens its cause, and what would change it. -->
<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import type { Row } from "../../backend";
  import { isByKeys } from "../../parts/focus";
  import { ago, number } from "../../parts/format";
  import Tag from "../../parts/Tag.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { isRow, type Item } from "../../state/items";
  import type { Column } from "../../state/order";
  import { t } from "../../words";
  import Heading from "./Heading.svelte";
  import Items from "./Items.svelte";
  import { onListKey } from "./keys";
  import TableHead from "./TableHead.svelte";
  import TableName from "./TableName.svelte";
  import { onItemClick, onItemMenu } from "./mouse";

  const workspace = useWorkspace();
  const list = useList();

  const current = $derived(list.current);
  const cellId = $derived(current && `cell-${list.index}-${isRow(current) ? list.column : 0}`);

  const isSmall = new MediaQuery("(max-width: 1000px)");
  const hasUses = $derived([...workspace.figures.values()].some(({ uses }) => uses !== null));
  const columns = $derived.by((): Column[] => {
    if (!hasUses) return ["tokens"];
    return isSmall.current ? ["uses", "tokens"] : ["uses", "last", "tokens"];
  });
  const WIDTHS: Record<Column, number> = { uses: 56, last: 96, tokens: 72 };
  /** An agent's column that is narrower than this shows each verdict's icon alone. */
  const ROOM_FOR_A_WORD = 96;
  let width = $state(0);
  const nameWidth = $derived(Math.min(300, Math.round(width * (workspace.agents.length > 14 ? 0.24 : 0.3))));
  const roomForAgents = $derived(columns.reduce((room, column) => room - WIDTHS[column], width - nameWidth));
  const isCrowded = $derived(width > 0 && roomForAgents < ROOM_FOR_A_WORD * workspace.agents.length);
  const headHeight = $derived.by(() => {
    if (isCrowded) return list.isShort ? 30 : 128;
    return workspace.agents.every(({ version }) => version) ? 52 : 66;
  });
  /** No column gets narrower than its icon. Past that the table scrolls sideways. */
  const ROOM_FOR_AN_ICON = 30;
  const leastWidth = $derived(width - roomForAgents + ROOM_FOR_AN_ICON * workspace.agents.length + 8);

  function figure({ name, tokens }: Row, column: Column): string {
    if (column === "tokens") return number(tokens);
    const { uses = null, last = null } = workspace.figures.get(name) ?? {};
    if (uses === null) return "";
    if (column === "uses") return number(uses);
    return last ? ago(last) : t("never");
  }

  $effect(() => {
    const head = document.querySelector(`#rows .head > :nth-child(${list.column + 1})`);
    if (leastWidth > width) head?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // The open skill gives way to the cell that the keys have reached.
    const drawer = document.querySelector(".drawer:not(.whole)")?.getBoundingClientRect();
    if (list.column > 0 && head && drawer && head.getBoundingClientRect().right > drawer.left && isByKeys())
      list.selected = undefined;
  });

  function openCard(): void {
    const agent = workspace.agents[list.column - 1];
    const anchor = document.getElementById(cellId ?? "");
    if (isRow(current) && agent && anchor) list.card = { skill: current.id, agent: agent.id, anchor };
  }

  function onCellClick(item: Item, column: number): void {
    list.moveTo(item);
    list.column = column;
    openCard();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (list.column > 0 && isRow(current) && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      openCard();
    } else {
      onListKey(workspace, event);
    }
  }
</script>

<div
  id="rows"
  role="grid"
  aria-multiselectable="true"
  tabindex="0"
  aria-label={t("Skills and agents")}
  aria-rowcount={list.items.length + 1}
  aria-activedescendant={cellId}
  class={{ crowded: isCrowded }}
  bind:clientWidth={width}
  style:--name="{nameWidth}px"
  style:--agents={workspace.agents.length}
  style:--least="{leastWidth}px"
  style:--sideways={leastWidth > width ? "auto" : undefined}
  style:--figures={columns.map((column) => `${WIDTHS[column]}px`).join(" ")}
  {onkeydown}
>
  <div role="row" class="head" style:height="{headHeight}px">
    <TableHead {columns} {isCrowded} />
  </div>
  <Items rowHeight={33} head={headHeight}>
    {#snippet children(item, index)}
      <!-- svelte-ignore a11y_interactive_supports_focus (the grid has the focus and the keys) -->
      <div
        role="row"
        class={{ row: isRow(item) }}
        aria-rowindex={index + 2}
        oncontextmenu={(event) => onItemMenu(list, event, item)}
        aria-selected={isRow(item) && (list.isOpen(item) || list.isTicked(item.id))}
      >
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the grid has the focus and the keys) -->
        <div
          id="cell-{index}-0"
          role="gridcell"
          class={{ cursor: cellId === `cell-${index}-0` }}
          onclick={(event) => onItemClick(list, event, item)}
        >
          {#if isRow(item)}<TableName row={item} />{:else}<Heading heading={item} />{/if}
        </div>
        {#each isRow(item) ? item.cells : [] as cell, at (at)}
          {const id = $derived(`cell-${index}-${at + 1}`)}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the grid has the focus and the keys) -->
          <div
            {id}
            role="gridcell"
            class={{
              plain: cell?.status === "listed" && !cell.warning,
              cursor: cellId === id,
              open: list.card && cellId === id,
            }}
            onclick={() => onCellClick(item, at + 1)}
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
        {#if isRow(item)}
          {#each columns as column (column)}<div role="gridcell" class="figure dim">{figure(item, column)}</div>{/each}
        {/if}
      </div>
    {/snippet}
  </Items>
</div>

<style>
  #rows > :global(*) {
    min-width: var(--least);
  }
  .head,
  .row {
    display: grid;
    grid-template-columns: minmax(var(--name), 1fr) repeat(var(--agents), minmax(0, 118px)) var(--figures);
    /* A scroll bar may lie over the content. */
    padding-right: 8px;
  }
  .head {
    position: sticky;
    top: 0;
    z-index: 1;
    background: var(--bg);
  }
  .row > :first-child {
    padding: 0 8px 0 36px;
    gap: 0 6px;
    flex-wrap: wrap;
  }
  .row {
    position: relative;
    --tick-top: 9px;
    min-height: 33px;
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
  .row > .figure {
    justify-content: end;
    padding: 0 8px;
    background: none;
    cursor: default;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
  /* The word stays for screen readers, and a click shows the cause. */
  .plain :global(.tag > span),
  .crowded .row > :not(:first-child) :global(.tag > span) {
    position: absolute;
    opacity: 0;
    width: 1px;
  }
  .plain :global(.tag) {
    color: var(--dim);
  }
  .crowded :global(.about:not(:has(b))) {
    display: none;
  }
  .dash {
    padding-left: 9px;
  }
</style>

<script lang="ts">
  import { useList, useWorkspace } from "../../state/context";
  import { isRow } from "../../state/items";
  import { t } from "../../words";
  import Heading from "./Heading.svelte";
  import Items from "./Items.svelte";
  import { onListKey } from "./keys";
  import { onItemClick, onItemMenu } from "./mouse";
  import SkillRow from "./SkillRow.svelte";

  const workspace = useWorkspace();
  const list = useList();

  const MARK_WIDTH = 24;
  const ROOM_FOR_A_NAME = 270;
  let width = $state(0);
  const agents = $derived(workspace.agents.filter(({ id }) => list.agent === null || id === list.agent));
  const isCrowded = $derived(width > 0 && width - MARK_WIDTH * agents.length < ROOM_FOR_A_NAME);
  const isOnAMark = $derived(list.column > 0 && isRow(list.current));
  const cursorId = $derived(isOnAMark ? `mark-${list.index}-${list.column}` : `item-${list.index}`);

  function onkeydown(event: KeyboardEvent): void {
    if (isOnAMark && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      document.getElementById(cursorId)?.click();
    } else {
      onListKey(workspace, event);
    }
  }
</script>

<div
  id="rows"
  role="tree"
  tabindex="0"
  aria-label={t("Skills by source")}
  aria-multiselectable="true"
  aria-activedescendant={list.index < 0 ? undefined : cursorId}
  bind:clientWidth={width}
  {onkeydown}
>
  <Items rowHeight={46}>
    {#snippet children(item, index)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the tree has the focus and the keys) -->
      <div
        id="item-{index}"
        role="treeitem"
        class={{ row: isRow(item), cursor: index === list.index && !isOnAMark }}
        aria-level={isRow(item) ? 2 : 1}
        aria-selected={isRow(item) && (list.isOpen(item) || list.isTicked(item.id))}
        aria-expanded={isRow(item) ? undefined : !item.folded}
        onclick={(event) => onItemClick(list, event, item)}
        oncontextmenu={(event) => onItemMenu(list, event, item)}
      >
        {#if isRow(item)}<SkillRow row={item} {index} {agents} {isCrowded} />{:else}<Heading heading={item} />{/if}
      </div>
    {/snippet}
  </Items>
</div>

<style>
  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 0 8px;
    min-height: 46px;
    padding: 5px 12px 4px 36px;
    position: relative;
    --tick-top: 7px;
  }
  .row:hover {
    background: var(--hover);
  }
  .row[aria-selected="true"] {
    background: var(--pick);
  }
</style>

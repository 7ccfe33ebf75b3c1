<script lang="ts">
  import Tag from "../../parts/Tag.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { isRow } from "../../state/items";
  import { t } from "../../words";
  import About from "./About.svelte";
  import Heading from "./Heading.svelte";
  import Items from "./Items.svelte";
  import { onListKey } from "./keys";
  import { onItemClick, onItemMenu } from "./mouse";
  import Tick from "./Tick.svelte";

  const workspace = useWorkspace();
  const list = useList();
</script>

<div
  id="rows"
  role="tree"
  tabindex="0"
  aria-label={t("Skills by source")}
  aria-multiselectable="true"
  aria-activedescendant={list.index < 0 ? undefined : `item-${list.index}`}
  onkeydown={(event) => onListKey(workspace, event)}
>
  <Items rowHeight={46}>
    {#snippet children(item, index)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the tree has the focus and the keys) -->
      <div
        id="item-{index}"
        role="treeitem"
        class={{ row: isRow(item), cursor: index === list.index }}
        aria-level={isRow(item) ? 2 : 1}
        aria-selected={isRow(item) && (item.id === list.selected || list.isTicked(item.id))}
        aria-expanded={isRow(item) ? undefined : !item.folded}
        onclick={(event) => onItemClick(list, event, item)}
        oncontextmenu={(event) => onItemMenu(list, event, item)}
      >
        {#if isRow(item)}
          {const cell = $derived(item.cells[0])}
          <div class="line">
            <b class="clip">{item.name}</b>
            <span class="end"></span>
            {#if item.wins}<span class="wins dim">{t("wins over {total}", { total: item.wins })}</span>{/if}
            {#if list.can(item, "look")}<Tag mark="warning" word={t("Needs a look")} />{/if}
            {#if cell?.warning}<Tag mark="warning" word={cell.warning} />{/if}
            {#if cell && cell.status !== "listed"}<Tag mark={cell.status} />{/if}
          </div>
          <p class="dim small clip"><About row={item} text={item.cause ?? item.description.slice(0, 200)} /></p>
          <Tick row={item} />
        {:else}
          <Heading heading={item} />
        {/if}
      </div>
    {/snippet}
  </Items>
</div>

<style>
  .row {
    height: 46px;
    padding: 5px 12px 5px 36px;
    position: relative;
    --tick-top: 7px;
  }
  .row:hover {
    background: var(--hover);
  }
  .row[aria-selected="true"] {
    background: var(--pick);
  }
  .line {
    gap: 6px;
    height: 19px;
  }
  b {
    font-weight: 560;
  }
  .wins {
    font-size: 11.5px;
    flex: none;
  }
</style>

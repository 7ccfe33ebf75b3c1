<!-- The headings and rows, of which only those in sight exist in the page. -->
<script lang="ts">
  import { tick, untrack, type Snippet } from "svelte";
  import { VList } from "virtua/svelte";
  import { keyOf, type Item } from "./filter";
  import { list } from "./list.svelte";

  const { rowHeight, children: draw }: { rowHeight: number; children: Snippet<[Item, number]> } = $props();
  let scroller = $state<VList<Item>>();

  $effect(() => {
    void list.jumps;
    const index = untrack(() => list.index);
    // The first row brings its heading along.
    void tick().then(() => scroller?.scrollToIndex(index < 2 ? 0 : index, { align: "nearest" }));
  });
</script>

<VList
  bind:this={scroller}
  data={list.items}
  getKey={keyOf}
  itemSize={rowHeight}
  tabindex={-1}
  style="flex: 1; min-height: 0; height: auto; outline: none"
>
  {#snippet children(item, index)}{@render draw(item, index)}{/snippet}
</VList>

<!-- The headings and rows, of which only those in sight exist in the page. Its parent is what scrolls. -->
<script lang="ts">
  import { tick, untrack, type Snippet } from "svelte";
  import { Virtualizer } from "virtua/svelte";
  import { keyOf, type Item } from "./filter";
  import { list } from "./list.svelte";

  /** `head` is the height of a heading that sticks above the rows. */
  const {
    rowHeight,
    head = 0,
    children: draw,
  }: { rowHeight: number; head?: number; children: Snippet<[Item, number]> } = $props();
  let scroller = $state<Virtualizer<Item>>();

  function show(index: number): void {
    const isAbove = scroller && scroller.getItemOffset(index) - scroller.getItemOffset(0) < scroller.getScrollOffset();
    scroller?.scrollToIndex(index, isAbove ? { offset: -head } : { align: "nearest" });
  }

  $effect(() => {
    void list.jumps;
    const index = untrack(() => list.index);
    // The first row brings its heading along.
    void tick().then(() => show(index < 2 ? 0 : index));
  });
</script>

<Virtualizer
  bind:this={scroller}
  data={list.items}
  getKey={keyOf}
  itemSize={rowHeight}
  startMargin={head}
  bufferSize={100}
>
  {#snippet children(item, index)}{@render draw(item, index)}{/snippet}
</Virtualizer>

<!-- The headings and rows, of which only those in sight exist in the page. Its parent is what scrolls. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import { Virtualizer } from "virtua/svelte";
  import { useList } from "../../state/context";
  import type { Item } from "../../state/items";

  const list = useList();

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
    // Scrolling lays the page out, so it waits for the frame, which does that anyway. The first row brings its heading.
    const frame = requestAnimationFrame(() => show(index < 2 ? 0 : index));
    return () => cancelAnimationFrame(frame);
  });
</script>

<!-- It has no keys, so that a search refills the elements that are there, which is far quicker than making new ones. -->

<Virtualizer bind:this={scroller} data={list.items} itemSize={rowHeight} startMargin={head} bufferSize={100}>
  {#snippet children(item, index)}{@render draw(item, index)}{/snippet}
</Virtualizer>

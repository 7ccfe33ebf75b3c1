<!-- The statuses among the rows, each of which filters them. -->
<script lang="ts">
  import Tag from "../../parts/Tag.svelte";
  import type { Chip } from "./chips";

  const { chips }: { chips: Chip[] } = $props();
</script>

{#each chips as { mark, words, isOn, toggle }, index (index)}
  <button class="chip" aria-pressed={isOn} onclick={toggle}><Tag {mark} word={words} /></button>
{/each}

<style>
  .chip {
    display: flex;
    border-radius: 9px;
  }
  .chip:focus-visible {
    outline-offset: 2px;
  }
  .chip[aria-pressed="true"] {
    box-shadow: 0 0 0 1.5px var(--text);
  }
</style>

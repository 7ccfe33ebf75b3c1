<!-- The first few items, and the rest on request. -->
<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";
  import { t } from "../words";

  const FIRST = 4;
  const { items, children }: { items: Item[]; children: Snippet<[Item]> } = $props();
  let shown = $state(FIRST);
</script>

<div>
  {#each items.slice(0, shown) as item, index (index)}{@render children(item)}{/each}
  {#if items.length > shown}
    <button type="button" class="link" onclick={() => (shown *= 25)}>
      {t("Show {total, number} more", { total: Math.min(items.length, 25 * shown) - shown })}
    </button>
  {/if}
</div>

<!-- A list that may have thousands of items. It draws a page of them, and the next on request. -->
<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";
  import { t } from "../words";

  const PAGE = 100;

  const { items, children }: { items: Item[]; children: Snippet<[Item[]]> } = $props();

  let shown = $state(PAGE);
</script>

{@render children(items.slice(0, shown))}
{#if items.length > shown}
  <p>
    <button type="button" class="link" onclick={() => (shown *= 4)}>
      {t("Show more ({total, number} left)", { total: items.length - shown })}
    </button>
  </p>
{/if}

<style>
  p {
    padding: 8px 14px;
  }
</style>

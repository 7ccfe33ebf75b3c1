<!-- A sentence, with the names in it set as code. -->
<script lang="ts">
  import { piecesOf } from "../words";

  const { text }: { text: string | null | undefined } = $props();
</script>

<!-- prettier-ignore -->
{#each piecesOf(text ?? "") as piece, index (index)}{#if index % 2}<code>{piece}</code>{:else}{piece}{/if}{/each}

<style>
  code {
    font: inherit;
    font-family: var(--mono);
    font-size: 0.9em;
  }
</style>

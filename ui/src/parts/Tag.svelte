<script lang="ts">
  import { MARKS, type Mark } from "./status";

  const { mark, word }: { mark: Mark | null; word?: string } = $props();
  const look = $derived(MARKS[mark ?? "unseen"]);
</script>

<span class="tag" data-tone={look.tone}>
  <look.icon aria-hidden="true" /><span>{word ?? look.word()}</span>
</span>

<style>
  .tag {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    max-width: 100%;
    font-size: 11.5px;
    font-weight: 520;
    padding: 1px 7px;
    border-radius: 9px;
    flex: none;
    vertical-align: top;
    overflow-wrap: anywhere;
  }
  .tag :global(svg) {
    width: 12px;
    height: 12px;
  }
</style>

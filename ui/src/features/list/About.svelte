<!-- The words beside a row's name: the line that a search has found in its files, or else `text`. -->
<script lang="ts">
  import type { Row } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import { useList } from "../../state/context";

  const list = useList();

  /** So many characters stay before the match, since the row is short. */
  const LEAD = 12;
  const { row, text, isNarrow = false }: { row: Row; text: string; isNarrow?: boolean } = $props();
  const found = $derived(list.lineOf(row));
  const wanted = $derived(list.lines?.text ?? "");
  const at = $derived(found?.text.toLowerCase().indexOf(wanted.toLowerCase()) ?? -1);
</script>

{#if !found}
  <Sentence {text} />
{:else}
  {const start = $derived(Math.max(0, at - (isNarrow ? 0 : LEAD)))}
  {const end = $derived(at < 0 ? 0 : at + wanted.length)}
  <span title="{found.file}:{found.line} {found.text}">
    {#if !isNarrow}{found.file.split("/").at(-1)}:{found.line} ·{/if}
    {start > 0 ? "…" : ""}{found.text.slice(start, Math.max(at, 0))}<b>
      {found.text.slice(Math.max(at, 0), end)}
    </b>{found.text.slice(end)}
  </span>
{/if}

<style>
  b {
    color: var(--text);
  }
</style>

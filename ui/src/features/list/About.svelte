<!-- The words beside a row's name: the line that a search has found in its files, or else `text`. -->
<script lang="ts">
  import type { Row } from "../../backend";
  import { useList } from "../../state/context";

  const list = useList();

  /** So many characters stay before the match, since the row is short. */
  const LEAD = 16;
  const { row, text }: { row: Row; text: string } = $props();
  const found = $derived(list.lineOf(row));
  const wanted = $derived(list.lines?.text ?? "");
  const at = $derived(found?.text.toLowerCase().indexOf(wanted.toLowerCase()) ?? -1);
</script>

{#if !found}
  {text}
{:else if at < 0}
  {found.file}:{found.line} · {found.text}
{:else}
  {at > LEAD ? "…" : ""}{found.text.slice(Math.max(0, at - LEAD), at)}<b>
    {found.text.slice(at, at + wanted.length)}
  </b>{found.text.slice(at + wanted.length)} · {found.file}:{found.line}
{/if}

<style>
  b {
    color: var(--text);
  }
</style>

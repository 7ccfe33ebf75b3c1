<script lang="ts">
  import type { OpenFile } from "../../backend";
  import { t } from "../../words";
  import Markdown from "./Markdown.svelte";

  const LENGTH = 100_000;
  /** `asSource` shows Markdown as it is written. */
  const { opened, file, asSource }: { opened: OpenFile; file: string; asSource: boolean } = $props();
  const { image, markup, text } = $derived(opened);
</script>

{#if image}
  <img src={image} alt={file} />
{:else if markup && !asSource}
  <Markdown nodes={markup} />
{:else if text}
  <pre class="note">{text.slice(0, LENGTH)}{text.length > LENGTH ? "\n…" : ""}</pre>
{:else}
  <p class="nothing">{text === null ? t("This file is not text.") : t("This file is empty.")}</p>
{/if}

<style>
  img {
    max-width: 100%;
  }
</style>

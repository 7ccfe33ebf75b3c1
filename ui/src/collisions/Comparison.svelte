<!-- Two skills, folder against folder. -->
<script lang="ts">
  import { live } from "../app/live.svelte";
  import type { Difference, Handle } from "../backend";
  import Diff from "../parts/Diff.svelte";
  import Loaded from "../parts/Loaded.svelte";

  const WORDS: Record<Difference, string> = {
    changed: "differs",
    "only-left": "only on the left",
    "only-right": "only on the right",
  };
  const { left, right, heads }: { left: Handle; right: Handle; heads: [string, string] } = $props();
  const answer = live(() => ({ ask: "compare", left, right }));
</script>

<Loaded from={answer}>
  {#snippet children(files)}
    {#each files as { file, difference, rows }, index (file)}
      <details class="card" open={index < 3}>
        <summary class="card-head"><code>{file}</code> <span class="dim small">{WORDS[difference]}</span></summary>
        {#if rows?.length}<Diff {rows} {heads} />{:else}<p class="card-head dim">
            It has no lines of text to compare.
          </p>{/if}
      </details>
    {:else}
      <p class="note">These copies are identical in every file, line ends aside.</p>
    {/each}
  {/snippet}
</Loaded>

<style>
  summary {
    cursor: pointer;
  }
</style>

<script lang="ts">
  import type { Difference, FileDifference } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { t } from "../../words";

  const WORDS: Record<Difference, string> = {
    changed: t("differs"),
    "only-left": t("only on the left"),
    "only-right": t("only on the right"),
  };
  const { files, heads }: { files: FileDifference[]; heads: [string, string] } = $props();
</script>

{#each files as { file, difference, rows, note }, index (file)}
  <Disclosure class="card" startsOpen={index < 3}>
    {#snippet title()}<code>{file}</code> <span class="dim small">{WORDS[difference]}</span>{/snippet}
    {#if note}<p class="card-head"><Sentence text={note} /></p>{/if}
    {#if rows?.length}<Diff {rows} {heads} />{:else if !note}<p class="card-head dim">
        {t("It has no lines of text to compare.")}
      </p>{/if}
  </Disclosure>
{:else}
  <p class="note">{t("These copies are identical: either can stand in for the other.")}</p>
{/each}

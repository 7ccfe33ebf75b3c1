<!-- The loading and error states of an answer from the backend. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { t } from "../words";
  import type { Answer } from "./answer";
  import Sentence from "./Sentence.svelte";

  const { from, children }: { from: Answer<T>; children: Snippet<[T]> } = $props();
</script>

{#if from.value !== undefined}
  {@render children(from.value)}
{:else if from.failure}
  <p class="note bad" role="alert"><Sentence text={from.failure.message} /></p>
{:else}
  <p class="nothing">{t("Loading…")}</p>
{/if}

<style>
  /* Most answers come before this would be seen. */
  .nothing {
    animation: appear 0.3s step-end;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
    to {
      visibility: hidden;
    }
  }
</style>

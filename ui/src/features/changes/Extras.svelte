<!-- What a change can do besides. A tick makes it part of the same plan. -->
<script lang="ts">
  import type { ShownExtra } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import type { Inclusions } from "./inclusions.svelte";

  const { extras, inclusions }: { extras: ShownExtra[]; inclusions: Inclusions } = $props();

  /** By their ids, so that a tick moves nothing. */
  const sorted = $derived([...extras].sort((one, other) => (one.id < other.id ? -1 : 1)));
  const questions = $derived([...new Set(sorted.map(({ question }) => question))]);
  const answers = (question: string): ShownExtra[] => sorted.filter((extra) => extra.question === question);
</script>

{#each questions as question (question)}
  <div class="note stack" role="group" aria-label={question}>
    <p><Sentence text={question} /></p>
    <div class="line wrap">
      {#each answers(question) as extra (extra.id)}
        <label class="line">
          <input
            type="checkbox"
            name={extra.id}
            checked={inclusions.wants(extra)}
            onchange={(event) => inclusions.answer(extra, event.currentTarget.checked)}
          />
          {extra.label}
        </label>
      {/each}
    </div>
  </div>
{/each}

<style>
  .stack {
    gap: 6px;
  }
  .wrap {
    gap: 4px 18px;
  }
</style>

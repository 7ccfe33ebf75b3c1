<!-- What a change can do besides. A tick makes it part of the same plan. -->
<script lang="ts">
  import type { ShownExtra } from "../../backend";
  import type { Inclusions } from "./inclusions.svelte";

  const { extras, inclusions }: { extras: ShownExtra[]; inclusions: Inclusions } = $props();

  const questions = $derived([...new Set(extras.map(({ question }) => question))].sort());
  const answers = (question: string): ShownExtra[] =>
    extras.filter((extra) => extra.question === question).sort((one, other) => (one.id < other.id ? -1 : 1));
</script>

{#each questions as question (question)}
  <div class="note stack" role="group" aria-label={question}>
    <p>{question}</p>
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

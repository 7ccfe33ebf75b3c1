<!-- An empty state: why there is nothing here, and what to do next. -->
<script lang="ts">
  import Sentence from "./Sentence.svelte";
  const { text, step, onstep }: { text: string; step: string; onstep: () => unknown } = $props();
</script>

<div class="nothing stack">
  <p><Sentence {text} /></p>
  <button type="button" class="button" onclick={() => onstep()}>{step}</button>
</div>

<style>
  div {
    justify-items: center;
  }
  p {
    max-width: 560px;
  }
  button {
    color: var(--text);
  }
</style>

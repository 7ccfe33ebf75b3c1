<script lang="ts">
  import type { ExampleResult } from "../../backend";
  import Tag from "../../parts/Tag.svelte";
  import { OUTCOMES } from "./outcomes";

  const { result }: { result: ExampleResult } = $props();
  const look = $derived(OUTCOMES[result.outcome]);
</script>

<Tag mark={look.mark} word={look.word()} />

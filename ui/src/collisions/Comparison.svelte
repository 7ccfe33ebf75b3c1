<!-- Two skills, folder against folder. -->
<script lang="ts">
  import { live } from "../app/live.svelte";
  import type { Handle } from "../backend";
  import Loaded from "../parts/Loaded.svelte";
  import Differences from "./Differences.svelte";

  const { left, right, heads }: { left: Handle; right: Handle; heads: [string, string] } = $props();
  const answer = live(() => ({ ask: "compare", left, right }));
</script>

<Loaded from={answer}>
  {#snippet children(files)}
    <Differences {files} {heads} />
  {/snippet}
</Loaded>

<!-- Two skills, folder against folder. -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { live } from "../../state/live.svelte";
  import Differences from "./Differences.svelte";

  const { left, right, heads }: { left: Handle; right: Handle; heads: [string, string] } = $props();
  const answer = live(() => ({ ask: "compare", left, right }));
</script>

<Loaded from={answer}>
  {#snippet children(files)}
    <Differences {files} {heads} />
  {/snippet}
</Loaded>

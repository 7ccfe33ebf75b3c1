<!-- Will the agent pick this skill? One request to try, and on a skill's page its examples. -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import Examples from "./Examples.svelte";
  import Ready from "./Ready.svelte";
  import TryRequest from "./TryRequest.svelte";

  /** `text` is what the editor holds. Examples are run on the saved skill, so the editor has none. */
  const { skill, text = null }: { skill: Handle; text?: string | null } = $props();
</script>

<Ready>
  {#snippet children(agent, settings)}
    <TryRequest {agent} {skill} {text} canAsk={settings !== undefined} />
    {#if text === null}<Examples {agent} {skill} {settings} />{/if}
  {/snippet}
</Ready>

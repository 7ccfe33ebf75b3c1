<!-- Chooses whose view a page shows. -->
<script lang="ts">
  import type { AgentId, AgentSummary } from "../backend";
  import { app } from "../app/state.svelte";
  import { t } from "../words";
  import Tabs from "./Tabs.svelte";

  let { value = $bindable(), total }: { value: AgentId; total?: (agent: AgentSummary) => number } = $props();
  const tabs = $derived(
    app.agents
      .filter(({ version }) => version !== null)
      .map((agent): [AgentId, string, number?] => [agent.id, agent.name, total?.(agent)]),
  );
</script>

{#if tabs.length > 1}<Tabs label={t("Agent")} {tabs} bind:value />{/if}

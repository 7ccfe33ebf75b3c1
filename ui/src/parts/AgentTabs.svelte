<!-- Chooses whose view a page shows. -->
<script lang="ts">
  import type { AgentId, AgentSummary } from "../backend";
  import { t } from "../words";
  import Tabs from "./Tabs.svelte";

  interface Props {
    agents: AgentSummary[];
    value: AgentId;
    total?: (agent: AgentSummary) => number;
  }
  let { agents, value = $bindable(), total }: Props = $props();
  const tabs = $derived(agents.map((agent): [AgentId, string, number?] => [agent.id, agent.name, total?.(agent)]));
</script>

{#if tabs.length > 1}<Tabs label={t("Agent")} {tabs} bind:value />{/if}

<!-- Every agent's plugins, those without skills or files too, each with its switch. -->
<script lang="ts">
  import type { AgentSummary } from "../../backend";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { switchPlugin } from "../changes/actions";

  const workspace = useWorkspace();

  const { agents }: { agents: AgentSummary[] } = $props();
  const plugins = $derived(
    agents.flatMap((agent) => Object.entries(agent.plugins).map(([id, on]) => ({ agent, id, on }))),
  );
</script>

{#if plugins.length > 0}
  <h2>{t("Plugins")}</h2>
  <table class="rows" aria-label={t("Plugins")}>
    <tbody>
      {#each plugins as { agent, id, on } (`${agent.id} ${id}`)}
        <tr>
          <th class="tight">{agent.name}</th>
          <td class={{ dim: !on }}><span class="path">{id}</span></td>
          <td class="tight">
            <button class="link" onclick={() => switchPlugin(workspace, !on, id, agent.id)}>
              {on ? t("Switch off") : t("Switch on")}
            </button>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
{/if}

<!-- A row's agents. The keyboard reaches them with the arrow keys. -->
<script lang="ts">
  import type { AgentId, AgentSummary, Row } from "../../backend";
  import AgentMark from "../../parts/AgentMark.svelte";
  import { markOf } from "../../parts/status";
  import { useList, useWorkspace } from "../../state/context";
  import { labelOf, onMark } from "./marks";
  import { focusRows } from "./mouse";

  const workspace = useWorkspace();
  const list = useList();

  const { row, index, agents }: { row: Row; index: number; agents: AgentSummary[] } = $props();

  let busy = $state<AgentId>();

  async function onclick(event: MouseEvent & { currentTarget: HTMLElement }, agent: AgentId): Promise<void> {
    event.stopPropagation();
    focusRows();
    // The second click of a double click would take the first one back.
    if (event.detail > 1) return;
    busy = agent;
    await onMark(workspace, row, agent, event.currentTarget);
    busy = undefined;
  }
</script>

<div class="marks">
  {#each agents as agent, at (agent.id)}
    {const cell = $derived(row.cells[at] ?? null)}
    {const label = $derived(labelOf(agent, cell))}
    <button
      id="mark-{index}-{at + 1}"
      class={{ cursor: index === list.index && list.column === at + 1 }}
      tabindex="-1"
      aria-busy={busy === agent.id}
      title={label}
      aria-label={label}
      onclick={(event) => onclick(event, agent.id)}
    >
      <AgentMark initials={workspace.initials.get(agent.id)} mark={markOf(cell?.status, cell?.warning)} />
    </button>
  {/each}
</div>

<style>
  .marks {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
  }
  button {
    border-radius: 5px;
  }
  [aria-busy="true"] {
    opacity: 0.4;
  }
  button:hover {
    box-shadow: 0 0 0 1px var(--dim);
  }
</style>

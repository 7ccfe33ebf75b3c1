<!-- The agents that do not read the chosen folder, each of which gets a link unless it is unticked. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { LIBRARY, type AgentId } from "../../backend";
  import { toggle } from "../../parts/toggle";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const { readers, onchange }: { readers: AgentId[]; onchange: (agents: AgentId[]) => void } = $props();
  const unticked = new SvelteSet<AgentId>([LIBRARY]);
  const others = $derived(
    workspace.agents.filter(({ id, getsSkills }) => (getsSkills || id === LIBRARY) && !readers.includes(id)),
  );
  $effect.pre(() => onchange(others.map(({ id }) => id).filter((id) => !unticked.has(id))));
</script>

{#if others.length > 0}
  <div class="line wrap" role="group" aria-label={t("Also share with")}>
    <span class="dim">{t("Also share with")}</span>
    {#each others as { id, name } (id)}<label class="line">
        <input type="checkbox" value={id} checked={!unticked.has(id)} onchange={() => toggle(unticked, id)} />{name}
      </label>{/each}
  </div>
{/if}

<!-- The pane for several skills at once. Each button makes one change, with one undo. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import type { AgentId, Handle } from "../../backend";
  import { andMore, skillCount } from "../../parts/format";
  import Menu from "../../parts/Menu.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { share, switchTo } from "../changes/actions";
  import { bulkActions } from "../changes/menu";

  const workspace = useWorkspace();
  const list = useList();

  const SHOWN = 60;
  const { skills }: { skills: Handle[] } = $props();
  const ids = $derived(new Set(skills));
  const names = $derived(list.rows.filter(({ id }) => ids.has(id)).map(({ name }) => name));
  const agents = $derived(workspace.agents.filter(({ version }) => version !== null));
</script>

{#snippet forAgent(label: string, act: (agent: AgentId) => void, only: AgentId | null)}
  {#if only !== null}
    <button class="button" onclick={() => act(only)}>{label}</button>
  {:else}
    <Menu {label} align="start" groups={[agents.map(({ id, name }) => ({ label: name, run: () => act(id) }))]}>
      {label}
      <ChevronDown aria-hidden="true" />
    </Menu>
  {/if}
{/snippet}

<div class="page stack">
  <div class="line">
    <h1>{t("{skills} selected", { skills: skillCount(skills.length) })}</h1>
    <button class="link end" onclick={() => (list.chosen = [])}>{t("Clear the selection")}</button>
  </div>
  <div class="line wrap">
    {#each bulkActions(workspace, skills) as { label, run } (label)}<button class="button" onclick={run}>
        {label}
      </button>{/each}
  </div>
  <div class="line wrap">
    {@render forAgent(
      workspace.agent ? t("Switch off in {agent}", { agent: workspace.nameOf(workspace.agent) }) : t("Switch off"),
      (agent) => switchTo(workspace, false, skills, agent),
      workspace.agent,
    )}
    {@render forAgent(
      workspace.agent ? t("Switch on in {agent}", { agent: workspace.nameOf(workspace.agent) }) : t("Switch on"),
      (agent) => switchTo(workspace, true, skills, agent),
      workspace.agent,
    )}
    {#if agents.length > 1}{@render forAgent(t("Share with"), (agent) => share(workspace, skills, agent), null)}{/if}
  </div>
  <p class="dim">{names.slice(0, SHOWN).join(", ")} {names.length > SHOWN ? andMore(names.length - SHOWN) : ""}</p>
</div>

<!-- The pane for several skills at once. Each button makes one change, with one undo. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import { app } from "../app/state.svelte";
  import type { AgentId, Handle } from "../backend";
  import { share, switchTo } from "../changes/actions";
  import { bulkActions } from "../changes/menu";
  import { list } from "../list/list.svelte";
  import { andMore, skillCount } from "../parts/format";
  import Menu from "../parts/Menu.svelte";
  import { t } from "../words";

  const SHOWN = 60;
  const { skills }: { skills: Handle[] } = $props();
  const ids = $derived(new Set(skills));
  const names = $derived(list.rows.filter(({ id }) => ids.has(id)).map(({ name }) => name));
  const agents = $derived(app.agents.filter(({ version }) => version !== null));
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
    {#each bulkActions(skills) as { label, run } (label)}<button class="button" onclick={run}>{label}</button>{/each}
  </div>
  <div class="line wrap">
    {@render forAgent(
      app.agent ? t("Switch off in {agent}", { agent: app.nameOf(app.agent) }) : t("Switch off"),
      (agent) => switchTo(false, skills, agent),
      app.agent,
    )}
    {@render forAgent(
      app.agent ? t("Switch on in {agent}", { agent: app.nameOf(app.agent) }) : t("Switch on"),
      (agent) => switchTo(true, skills, agent),
      app.agent,
    )}
    {#if agents.length > 1}{@render forAgent(t("Share with"), (agent) => share(skills, agent), null)}{/if}
  </div>
  <p class="dim">{names.slice(0, SHOWN).join(", ")} {names.length > SHOWN ? andMore(names.length - SHOWN) : ""}</p>
</div>

<!-- The pane for several skills at once. Each button makes one change, with one undo. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import { app } from "../app/state.svelte";
  import type { AgentId, Handle } from "../backend";
  import { hide, share, switchTo, trash } from "../changes/actions";
  import { list } from "../list/list.svelte";
  import { skillCount } from "../parts/format";
  import Menu from "../parts/Menu.svelte";

  const SHOWN = 60;
  const { skills }: { skills: Handle[] } = $props();
  const ids = $derived(new Set(skills));
  const names = $derived(list.rows.filter(({ id }) => ids.has(id)).map(({ name }) => name));
  const agents = $derived(app.agents.filter(({ version }) => version !== null));
</script>

{#snippet forAgent(label: string, act: (agent: AgentId) => void, only: AgentId | null)}
  {#if only !== null}
    <button class="button" onclick={() => act(only)}>{label} {app.nameOf(only)}</button>
  {:else}
    <Menu {label} align="start" groups={[agents.map(({ id, name }) => ({ label: name, run: () => act(id) }))]}>
      {label}
      <ChevronDown aria-hidden="true" />
    </Menu>
  {/if}
{/snippet}

<div class="page stack">
  <div class="line">
    <h1>{skillCount(skills.length)} selected</h1>
    <button class="link end" onclick={() => (list.chosen = [])}>Clear the selection</button>
  </div>
  <div class="line wrap">
    <button class="button" onclick={() => hide(skills, true)}>Hide from the model</button>
    <button class="button" onclick={() => hide(skills, false)}>Unhide</button>
    {@render forAgent("Switch off in", (agent) => switchTo(false, skills, agent), app.agent)}
    {@render forAgent("Switch on in", (agent) => switchTo(true, skills, agent), app.agent)}
    {#if agents.length > 1}{@render forAgent("Share with", (agent) => share(skills, agent), null)}{/if}
    <button class="button" onclick={() => (app.dialog = { kind: "export", skills, name: "skills" })}>
      Export as a zip…
    </button>
    <button class="button" onclick={() => trash(skills)}>Move to the trash</button>
  </div>
  <p class="dim">{names.slice(0, SHOWN).join(", ")}{names.length > SHOWN ? ` and ${names.length - SHOWN} more` : ""}</p>
</div>

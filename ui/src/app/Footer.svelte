<script lang="ts">
  import type { Overview } from "../backend";
  import { redo, undo } from "../changes/actions";
  import { count, number, roughly, skillCount } from "../parts/format";
  import { app } from "./state.svelte";

  const { overview }: { overview: Overview } = $props();
  const agent = $derived(app.summary(app.agent));
  const change = $derived(overview.lastChange);
</script>

<footer class="line small dim">
  <span class="figures">
    {#if !agent}
      {skillCount(overview.skills)} across {count(overview.agents.length, "agent")}
    {:else if agent.version === null}
      {skillCount(agent.total)}, judged by the standard and not verified against these tools
    {:else}
      {agent.name} lists {number(agent.listed)} of {skillCount(agent.total)} · about {roughly(agent.tokens)} tokens a turn
      <span class="version">· rules of version {agent.version}</span>
    {/if}
  </span>
  <span class="end clip" role="status">{change?.undone ? "Undone: " : ""}{change?.summary ?? ""}</span>
  {#if change}
    <button class="link" onclick={() => (change.undone ? redo(change.id) : undo(change.id))}>
      {change.undone ? "Redo" : "Undo"}
    </button>
  {/if}
</footer>

<style>
  footer {
    grid-column: 1 / 3;
    border-top: 1px solid var(--line);
    background: var(--side);
    padding: 0 16px;
  }
  .figures {
    flex: none;
  }
</style>

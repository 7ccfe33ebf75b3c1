<script lang="ts">
  import type { Overview } from "../backend";
  import { redo, undo } from "../features/changes/actions";
  import { onFirstClick } from "../parts/clicks";
  import { number, skillCount } from "../parts/format";
  import Sentence from "../parts/Sentence.svelte";
  import { useWorkspace } from "../state/context";
  import { t } from "../words";

  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const agent = $derived(
    workspace.summary(workspace.pageAgent ?? (workspace.view === "skills" ? workspace.agent : null)),
  );
  const change = $derived(overview.nextRedo ?? overview.nextUndo);

  function turn(): void {
    // Until the footer tells of a new change, its button would take back the one before.
    if (change && !workspace.isCatchingUp) void (change.undone ? redo : undo)(workspace, change.id);
  }
</script>

<footer class="line small dim">
  <span class="figures">
    {#if !agent}
      {t("{skills} across {agents, plural, one {# agent} other {# agents}}", {
        skills: skillCount(overview.skills),
        agents: overview.agents.length,
      })}
    {:else}
      {t("{agent} lists {listed} of {skills} · about {tokens} tokens per request", {
        agent: agent.name,
        listed: number(agent.listed),
        skills: skillCount(agent.total),
        tokens: number(agent.tokens),
      })}
      <span class="version">
        {agent.version
          ? t("· rules of version {version}", { version: agent.version })
          : `· ${workspace.known(agent.id)?.basis ?? ""}`}
      </span>
    {/if}
  </span>
  {#each workspace.trials.running as job (job)}
    <span class="figures">
      {job.total > 0 ? t("Testing: {done} of {total} runs", { done: job.done, total: job.total }) : t("Asking…")}
      <button class="link" onclick={job.cancel}>{t("Stop")}</button>
    </span>
  {/each}
  <span class="end clip" role="status">
    <Sentence
      text={change?.undone
        ? t("Undone: {summary}", { summary: change.summary })
        : change && t("Last change: {summary}", { summary: change.summary })}
    />
  </span>
  {#if change}
    <button class="link" aria-disabled={workspace.isCatchingUp} onclick={onFirstClick(turn)}>
      {change.undone ? t("Redo") : t("Undo")}
    </button>
  {/if}
</footer>

<style>
  footer {
    grid-column: 1 / -1;
    border-top: 1px solid var(--line);
    background: var(--side);
    padding: 0 16px;
  }
  .figures {
    flex: none;
  }
  @media (max-width: 860px) {
    .version {
      display: none;
    }
  }
</style>

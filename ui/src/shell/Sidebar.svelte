<script lang="ts">
  import { ask, type Attention, type Overview } from "../backend";
  import { number } from "../parts/format";
  import { oneAtATime } from "../parts/one-at-a-time";
  import { useApp, useWorkspace } from "../state/context";
  import type { View } from "../state/workspace.svelte";
  import { t } from "../words";
  import ProjectPicker from "./ProjectPicker.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const concerned = $derived(overview.agents.filter(({ id }) => workspace.agent === null || id === workspace.agent));
  const collisions = $derived(new Set(concerned.flatMap((agent) => agent.collisions)).size);
  let attention = $state.raw<Attention>();
  const problems = $derived(
    attention && concerned.reduce((sum, agent) => sum + agent.problems.length, attention.findings),
  );

  // Checks and logs take time, so they wait until the window has settled. A failure shows in their own views.
  const count = oneAtATime(async () => {
    attention = await ask({ ask: "attention", agent: workspace.agent }).catch(() => undefined);
  });
  $effect(() => {
    void workspace.agent;
    attention = undefined;
  });
  $effect(() => {
    void [workspace.revision, workspace.agent];
    const timer = setTimeout(count, 500);
    return () => clearTimeout(timer);
  });
</script>

{#snippet entry(label: string, total: number | undefined, current: boolean, go: () => unknown, whose = false)}
  <button class={["line", { whose }]} aria-current={current ? "page" : undefined} onclick={go}>
    <span class="clip">{label}</span>
    {#if total !== undefined}<span class="end dim small">{number(total)}</span>{/if}
  </button>
{/snippet}

{#snippet page(label: string, view: View, total?: number)}
  {@render entry(label, total, workspace.view === view, () => workspace.go(view))}
{/snippet}

<nav aria-label={t("Views")}>
  <ProjectPicker {overview} />
  <h2>{t("As seen by")}</h2>
  {#if overview.agents.length > 1}
    {@render entry(
      t("All agents"),
      overview.quick ? undefined : overview.skills,
      workspace.view === "skills" && workspace.agent === null,
      () => workspace.showList(null),
      workspace.agent === null,
    )}
  {/if}
  {#each overview.agents as { id, name, total } (id)}
    {@render entry(
      name,
      overview.quick ? undefined : total,
      workspace.view === "skills" && workspace.agent === id,
      () => workspace.showList(id),
      workspace.agent === id,
    )}
  {/each}
  <h2>{t("Needs attention")}</h2>
  {@render page(t("Name collisions"), "collisions", collisions)}
  {@render page(t("Problems"), "problems", problems)}
  {#if overview.readsUsage}{@render page(t("Never used"), "unused", attention?.unused ?? undefined)}{/if}
  {#if overview.drafts !== null}{@render page(t("Drafts"), "drafts", overview.drafts)}{/if}
  <h2>{t("Tools")}</h2>
  {@render page(t("Prompt preview"), "prompt")}
  {@render page(t("Install and update"), "install")}
  {@render page(t("Library setup"), "library")}
  {@render page(t("History and trash"), "history")}
  {@render entry(t("Add folder…"), undefined, false, () => (app.dialog = { kind: "folder", purpose: "add-folder" }))}
  {@render page(t("Settings"), "settings")}
</nav>

<style>
  nav {
    background: var(--side);
    border-right: 1px solid var(--line);
    padding: 12px 8px;
    overflow: auto;
  }
  h2 {
    font-size: 11px;
    font-weight: 600;
    color: var(--dim);
    margin: 16px 8px 4px;
  }
  button {
    width: 100%;
    padding: 4px 8px;
    border-radius: 6px;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current] {
    background: var(--pick);
  }
  button[aria-current],
  .whose {
    font-weight: 560;
  }
  .end {
    flex: none;
    font-weight: 420;
  }
  @media (max-height: 700px) {
    nav {
      padding-block: 6px;
    }
    h2 {
      margin: 8px 8px 1px;
    }
    button {
      padding-block: 1.5px;
    }
  }
</style>

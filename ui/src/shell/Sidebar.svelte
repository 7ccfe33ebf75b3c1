<script lang="ts">
  import type { Component } from "svelte";
  import Copy from "~icons/lucide/copy";
  import Download from "~icons/lucide/download";
  import FilePen from "~icons/lucide/file-pen";
  import Folder from "~icons/lucide/folder";
  import FolderPlus from "~icons/lucide/folder-plus";
  import House from "~icons/lucide/house";
  import Library from "~icons/lucide/library";
  import List from "~icons/lucide/list";
  import MessageSquareText from "~icons/lucide/message-square-text";
  import Moon from "~icons/lucide/moon";
  import Plus from "~icons/lucide/plus";
  import RotateCcw from "~icons/lucide/rotate-ccw";
  import SlidersHorizontal from "~icons/lucide/sliders-horizontal";
  import Tag from "~icons/lucide/tag";
  import Terminal from "~icons/lucide/terminal";
  import TriangleAlert from "~icons/lucide/triangle-alert";
  import { LIBRARY, type AgentId, type Overview } from "../backend";
  import { useApp, useWorkspace } from "../state/context";
  import type { View } from "../state/workspace.svelte";
  import { t } from "../words";
  import ProjectPicker from "./ProjectPicker.svelte";
  import SidebarEntry from "./SidebarEntry.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const collisions = $derived(new Set(overview.agents.flatMap((agent) => agent.collisions)).size);
  const attention = $derived(workspace.attention.value);
  const problems = $derived(
    attention && overview.agents.reduce((sum, agent) => sum + agent.problems.length, attention.findings),
  );
  const updates = $derived(workspace.fetching.available.length);
  const news = $derived(workspace.news.value);
  const filter = $derived(workspace.view === "skills" ? workspace.list.setFilter : undefined);

  function showList(agent: AgentId | null): Promise<void> {
    workspace.list.filterBy(undefined);
    return workspace.showList(agent);
  }

  const { syncing } = workspace;
  const syncNeedsTheUser = $derived(
    overview.syncWith !== null && (syncing.waiting > 0 || syncing.failure !== undefined),
  );

  function activityCount(): string | undefined {
    if (syncNeedsTheUser) return t("Sync");
    return news?.total ? t("{total, number} new", { total: news.total }) : undefined;
  }
</script>

{#snippet page(icon: Component, label: string, view: View, total?: number | string)}
  <SidebarEntry {icon} {label} {total} isCurrent={workspace.view === view} onclick={() => workspace.go(view)} />
{/snippet}

{#snippet skills(icon: Component, label: string, agent: AgentId | null, total: number)}
  <SidebarEntry
    {icon}
    {label}
    total={overview.quick ? undefined : total}
    isCurrent={workspace.view === "skills" && workspace.agent === agent && !filter}
    isInForce={workspace.agent === agent}
    onclick={() => showList(agent)}
  />
{/snippet}

<nav aria-label={t("Views")}>
  <ProjectPicker {overview} />
  <div class="top">
    {@render page(House, t("Overview"), "overview", workspace.checkup.value?.actions.length)}
    {@render page(Folder, t("Projects"), "projects")}
    {@render page(
      Download,
      t("Sources"),
      "sources",
      updates > 0 ? t("{total, plural, one {# update} other {# updates}}", { total: updates }) : undefined,
    )}
    <SidebarEntry
      icon={RotateCcw}
      label={t("Activity")}
      total={activityCount()}
      isWarning={news?.hasALoss === true || syncNeedsTheUser}
      isCurrent={workspace.view === "activity"}
      onclick={() => workspace.go("activity")}
    />
  </div>
  <h2>{t("As seen by")}</h2>
  {#if overview.agents.length > 1}{@render skills(List, t("All agents"), null, overview.skills)}{/if}
  {#each overview.agents as { id, name, total } (id)}
    {@render skills(id === LIBRARY ? Library : Terminal, name, id, total)}
  {/each}
  <h2>{t("Sets")}</h2>
  {#each workspace.sets as { name, skills } (name)}
    <SidebarEntry
      icon={Tag}
      label={name}
      total={skills.length}
      isCurrent={filter?.set === name}
      onclick={() => workspace.showSet({ set: name })}
    />
  {/each}
  <SidebarEntry
    icon={Plus}
    label={t("New set…")}
    onclick={() => (app.dialog = { kind: "new-set", skills: workspace.list.chosen })}
  />
  <h2>{t("Needs attention")}</h2>
  {@render page(Copy, t("Name collisions"), "collisions", overview.quick ? undefined : collisions)}
  {@render page(TriangleAlert, t("Problems"), "problems", workspace.attention.failure ? t("check failed") : problems)}
  {#if overview.readsUsage}{@render page(Moon, t("Never used"), "unused", attention?.unused ?? undefined)}{/if}
  {#if overview.drafts !== null}{@render page(FilePen, t("Drafts"), "drafts", overview.drafts)}{/if}
  <h2>{t("Tools")}</h2>
  {@render page(MessageSquareText, t("Prompt preview"), "prompt")}
  {@render page(Library, t("Library setup"), "library")}
  <SidebarEntry
    icon={FolderPlus}
    label={t("Add folder…")}
    onclick={() => (app.dialog = { kind: "folder", purpose: "add-folder" })}
  />
  {@render page(SlidersHorizontal, t("Settings"), "settings")}
</nav>

<style>
  nav {
    background: var(--side);
    border-right: 1px solid var(--line);
    padding: 12px 8px;
    overflow: auto;
  }
  .top {
    margin-top: 10px;
  }
  h2 {
    font-size: 11px;
    font-weight: 600;
    color: var(--dim);
    margin: 16px 8px 4px;
  }
  @media (max-height: 700px) {
    nav {
      padding-block: 6px;
    }
    h2 {
      margin: 8px 8px 1px;
    }
  }
</style>

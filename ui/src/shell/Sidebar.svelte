<script lang="ts">
  import type { Component } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import Download from "~icons/lucide/download";
  import Folder from "~icons/lucide/folder";
  import House from "~icons/lucide/house";
  import List from "~icons/lucide/list";
  import RotateCcw from "~icons/lucide/rotate-ccw";
  import Search from "~icons/lucide/search";
  import SlidersHorizontal from "~icons/lucide/sliders-horizontal";
  import Tag from "~icons/lucide/tag";
  import type { Overview } from "../backend";
  import { chord } from "../parts/keyboard";
  import { useApp, useWorkspace } from "../state/context";
  import type { Place } from "../state/places";
  import { t } from "../words";
  import ProjectPicker from "./ProjectPicker.svelte";
  import SidebarEntry from "./SidebarEntry.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const news = $derived(workspace.news.value);
  const isNarrow = new MediaQuery("max-width: 860px");
  const set = $derived(workspace.view === "skills" && !isNarrow.current ? workspace.list.setFilter?.set : undefined);

  const { syncing } = workspace;
  const syncNeedsTheUser = $derived(
    overview.syncWith !== null && (syncing.waiting > 0 || syncing.failure !== undefined),
  );

  function go(place: Place): void {
    if (place === "skills" && workspace.list.setFilter?.set) workspace.list.filterBy(undefined);
    workspace.go(place);
  }

  function sourcesCount(): string | undefined {
    const updates = workspace.fetching.available.length;
    if (updates > 0) return t("{total, plural, one {# update} other {# updates}}", { total: updates });
    return overview.drafts
      ? t("{total, plural, one {# draft} other {# drafts}}", { total: overview.drafts })
      : undefined;
  }

  function activityCount(): string | undefined {
    if (syncNeedsTheUser) return t("Sync");
    return news?.total ? t("{total, number} new", { total: news.total }) : undefined;
  }
</script>

{#snippet entry(icon: Component, label: string, place: Place, total?: number | string, isWarning?: boolean)}
  <SidebarEntry
    {icon}
    {label}
    {total}
    {isWarning}
    isCurrent={workspace.place === place && !set}
    onclick={() => go(place)}
  />
{/snippet}

<nav aria-label={t("Places")}>
  <ProjectPicker {overview} />
  <div class="search">
    <SidebarEntry
      icon={Search}
      label={t("Search")}
      total={chord("Mod+K")}
      onclick={() => (app.dialog = { kind: "palette" })}
    />
  </div>
  {@render entry(House, t("Overview"), "overview", workspace.checkup.value?.actions.length || undefined)}
  {@render entry(List, t("Skills"), "skills", overview.skills)}
  {@render entry(Folder, t("Projects"), "projects")}
  {@render entry(Download, t("Sources"), "sources", sourcesCount())}
  {@render entry(RotateCcw, t("Activity"), "activity", activityCount(), news?.hasALoss === true || syncNeedsTheUser)}
  <div class="sets">
    {#if workspace.sets.length > 0}<h2>{t("Sets")}</h2>{/if}
    {#each workspace.sets as { name, skills } (name)}
      <SidebarEntry
        icon={Tag}
        label={name}
        total={skills.length}
        isCurrent={set === name}
        onclick={() => workspace.showSet({ set: name })}
      />
    {/each}
  </div>
  {@render entry(SlidersHorizontal, t("Settings"), "settings")}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    background: var(--side);
    border-right: 1px solid var(--line);
    padding: 12px 8px;
    overflow: auto;
  }
  .search {
    margin: 8px 0 10px;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: var(--bg);
  }
  .sets {
    flex: 1 0 auto;
    margin-bottom: 8px;
  }
  h2 {
    font-size: 11px;
    font-weight: 600;
    color: var(--dim);
    margin: 16px 8px 4px;
  }
  /* Only the icons are left. The list's Filter menu has the sets. */
  @media (max-width: 860px) {
    nav {
      padding: 8px 5px;
    }
    .sets {
      height: 0;
      overflow: hidden;
      visibility: hidden;
    }
  }
</style>

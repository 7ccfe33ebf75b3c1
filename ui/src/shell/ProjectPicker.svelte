<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import type { Overview } from "../backend";
  import { projectItems } from "../features/commands/projects";
  import Menu from "../parts/Menu.svelte";
  import { useApp, useWorkspace } from "../state/context";
  import { t } from "../words";

  const app = useApp();
  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const groups = $derived([
    // The button of a narrow sidebar has no room for the name.
    workspace.list.isNarrow
      ? [{ label: overview.project.name, hint: overview.project.path, isOn: true, run: () => workspace.go("projects") }]
      : [],
    [{ label: t("Open another project…"), run: () => (app.dialog = { kind: "folder", purpose: "project" }) }],
    projectItems(workspace),
  ]);
</script>

<Menu
  label={t("Project: {name}", { name: overview.project.name })}
  isWorded
  {groups}
  align="start"
  class="box line project"
>
  <span class="words" title={overview.project.id}>
    <b>{overview.project.name}</b>
    <span class="path clip">{overview.project.path}</span>
  </span>
  <ChevronDown class="end dim" aria-hidden="true" />
</Menu>

<style>
  :global(.project) {
    flex: none;
    width: 100%;
  }
  .words {
    display: grid;
    overflow-wrap: anywhere;
  }
  @media (max-width: 860px) {
    :global(.project) {
      position: relative;
      padding: 8px 9px;
    }
    .words {
      position: absolute;
      width: 1px;
      height: 1px;
      overflow: hidden;
      opacity: 0;
    }
  }
</style>

<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import type { Overview } from "../backend";
  import Menu from "../parts/Menu.svelte";
  import { useApp, useWorkspace } from "../state/context";
  import { t } from "../words";

  const app = useApp();
  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const groups = $derived([
    overview.recentProjects.map(({ id, name, path }) => ({
      label: name,
      hint: path,
      run: () => workspace.set({ set: "project", path: id }),
    })),
    [{ label: t("Open another project…"), run: () => (app.dialog = { kind: "folder", purpose: "project" }) }],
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
    <b class="clip">{overview.project.name}</b>
    <span class="path clip">{overview.project.path}</span>
  </span>
  <ChevronDown class="end dim" aria-hidden="true" />
</Menu>

<style>
  :global(.project) {
    width: 100%;
  }
  .words {
    display: grid;
  }
</style>

<!-- Every project that we or the agents know of, with its sets and what each agent lists in it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import Manifest from "../sync/Manifest.svelte";
  import ProjectCard from "./ProjectCard.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const fresh = live(() => ({ ask: "projects" }));
  const last = workspace.lastProjects?.revision === workspace.revision ? workspace.lastProjects.projects : undefined;
  const answer = $derived({ value: fresh.value ?? (fresh.failure ? undefined : last), failure: fresh.failure });
  $effect(() => {
    if (fresh.value) workspace.lastProjects = { revision: untrack(() => workspace.revision), projects: fresh.value };
  });

  const openAnother = (): unknown => (app.dialog = { kind: "folder", purpose: "project" });
</script>

<div class="page stack">
  <header class="line wrap">
    <h1>{t("Projects")}</h1>
    <span class="end"></span>
    {#if (answer.value ?? []).filter(({ needsRepair }) => needsRepair).length > 1}
      <button class="button" onclick={() => perform(workspace, { do: "repair-sets" })}>{t("Repair all")}</button>
    {/if}
    <button class="button" onclick={() => (app.dialog = { kind: "new-set", skills: [] })}>{t("New set…")}</button>
    <button class="button" onclick={openAnother}>{t("Open another project…")}</button>
  </header>
  {#if workspace.sets.length === 0}
    <p class="dim">
      {t(
        "A set is a named group of skills. Give a project its sets, and your other skills go off there in each agent that allows it.",
      )}
    </p>
  {/if}
  <Loaded from={answer}>
    {#snippet children(projects)}
      {const open = $derived(projects.find(({ id }) => id === workspace.overview?.project.id))}
      {#if open}<Manifest project={open.name} />{/if}
      {#each projects as project (project.id)}
        <ProjectCard {project} all={projects} />
      {:else}
        <Nothing
          text={t("No project is known yet. They come from your agents' records, and from those that you open here.")}
          step={t("Open another project…")}
          onstep={openAnother}
        />
      {/each}
    {/snippet}
  </Loaded>
</div>

<style>
  .page > :global(*) {
    max-width: 1280px;
  }
</style>

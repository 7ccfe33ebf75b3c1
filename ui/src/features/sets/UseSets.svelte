<!-- Chooses the sets of one project. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { skillCount } from "../../parts/format";
  import { useWorkspace } from "../../state/context";
  import type { ProjectChoice } from "../../state/dialog";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const workspace = useWorkspace();

  const { project }: { project: ProjectChoice } = $props();
  let sets = $state(untrack(() => [...project.sets]));
</script>

<PlanDialog
  title={t("Sets for {project}", { project: project.name })}
  confirm={sets.length > 0 ? t("Use these sets") : t("Use no sets")}
  intent={{ do: "use-sets", sets: [...sets], project: project.id }}
>
  <fieldset class="field" aria-label={t("Sets")}>
    {#each workspace.sets as { name, skills, always_on } (name)}
      <label class="line">
        {const isImplied = $derived(always_on && !sets.includes(name) && sets.length > 0)}
        {#if isImplied}
          <input type="checkbox" aria-label={name} checked disabled />
        {:else}
          <input
            type="checkbox"
            aria-label={name}
            data-first
            value={name}
            checked={sets.includes(name)}
            onchange={() => (sets = sets.includes(name) ? sets.filter((other) => other !== name) : [...sets, name])}
          />
        {/if}
        <span class="name">{name}</span>
        <span class="dim">{skillCount(skills.length)}{always_on ? ` · ${t("always on")}` : ""}</span>
      </label>
    {/each}
  </fieldset>
  <p class="dim small">
    {sets.length > 0
      ? t(
          "Your other skills go off in this project and its worktrees, in each agent that allows it. Its own skills stay on.",
        )
      : t("With no set, this project has the skills that load everywhere.")}
  </p>
</PlanDialog>

<style>
  fieldset.field > label {
    font-weight: inherit;
  }
  .name {
    font-weight: 560;
  }
</style>

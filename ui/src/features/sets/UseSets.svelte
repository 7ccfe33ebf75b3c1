<!-- Chooses the sets of one project. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { LIBRARY, type SetSummary } from "../../backend";
  import { skillCount } from "../../parts/format";
  import { useApp, useWorkspace } from "../../state/context";
  import type { ProjectChoice } from "../../state/dialog";
  import { listed, t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";
  import { shelve } from "./actions";

  const app = useApp();
  const workspace = useWorkspace();

  const { project }: { project: ProjectChoice } = $props();
  let sets = $state(untrack(() => [...project.sets]));

  const switchless = $derived(
    workspace.verifiedAgents.filter(({ id, switchesPerProject }) => !switchesPerProject && id !== LIBRARY),
  );
  /** The sets that this project leaves out, and that those agents would load in it all the same. */
  const leaking = $derived(
    workspace.sets.filter((set) => !sets.includes(set.name) && !set.always_on && set.shelved === 0),
  );

  function shelveFirst(set: SetSummary): void {
    const again = { ...project, sets: [...sets] };
    shelve(workspace, set, true, () => (app.dialog = { kind: "use-sets", project: again }));
  }
</script>

<PlanDialog
  title={t("Sets for {project}", { project: project.name })}
  confirm={sets.length > 0 ? t("Use these sets") : t("Use no sets")}
  intent={{ do: "use-sets", sets: [...sets], project: project.id }}
>
  <fieldset class="field" aria-label={t("Sets")}>
    {#each workspace.sets as { name, skills, always_on } (name)}
      <label class="line">
        <input type="checkbox" aria-label={name} value={name} bind:group={sets} />
        <span class="name">{name}</span>
        <span class="dim">{skillCount(skills.length)}{always_on ? ` · ${t("always on")}` : ""}</span>
      </label>
    {/each}
  </fieldset>
  <p class="dim small">
    {sets.length > 0
      ? t("Your other skills go off in this project. Its own skills stay on, and other projects are untouched.")
      : t("With no set, all your skills are on in this project.")}
  </p>
  {#if sets.length > 0 && switchless.length > 0 && leaking.length > 0}
    <div class="note stack">
      <p>
        {t("For {agents}, a set must leave the folders that are always read:", {
          agents: listed(switchless.map(({ name }) => name)),
        })}
      </p>
      {#each leaking as set (set.name)}
        <button type="button" class="link" onclick={() => shelveFirst(set)}>
          {t("Load {name} only in its projects", { name: set.name })}
        </button>
      {/each}
    </div>
  {/if}
</PlanDialog>

<style>
  fieldset.field > label {
    font-weight: inherit;
  }
  .name {
    font-weight: 560;
  }
  .note {
    gap: 4px;
  }
</style>

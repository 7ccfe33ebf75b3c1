<!-- Chooses one more skill to stay on in a project, beside its sets. -->
<script lang="ts">
  import type { ProjectSummary } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const { project }: { project: ProjectSummary } = $props();
  let typed = $state("");
  let picked = $state<string>();

  const matches = $derived(project.leftOut.filter((name) => name.toLowerCase().includes(typed.trim().toLowerCase())));
  const skill = $derived(matches.length === 1 ? matches[0] : matches.find((name) => name === picked));
</script>

<PlanDialog
  title={t("Keep a skill on in {project}", { project: project.name })}
  confirm={t("Keep it on")}
  intent={skill === undefined ? undefined : { do: "keep-on", skill, kept: true, project: project.id }}
>
  <label class="field">
    <span>{t("Name")}</span>
    <TextBox name="name" bind:value={typed} />
  </label>
  <div class="card names" role="radiogroup" aria-label={t("Skills that its sets leave out")}>
    {#each matches as name (name)}
      <label class="line">
        <input type="radio" name="skill" checked={name === skill} onchange={() => (picked = name)} />{name}
      </label>
    {:else}
      <p class="dim">{t("No matching skill is left out by its sets.")}</p>
    {/each}
  </div>
</PlanDialog>

<style>
  .names {
    display: grid;
    gap: 4px;
    max-height: 160px;
    padding: 8px 14px;
    overflow-y: auto;
  }
</style>

<!-- One project: its sets, what each agent lists there, and where that is not as the sets say. -->
<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import X from "~icons/lucide/x";
  import type { ProjectSummary, Unmet } from "../../backend";
  import { number, skillCount } from "../../parts/format";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import SetNames from "../../parts/SetNames.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";
  import { perform, shareWithAgents, trust } from "../changes/actions";
  import UnmetList from "../changes/UnmetList.svelte";
  import { changeSet } from "./actions";

  const app = useApp();
  const workspace = useWorkspace();

  const { project, all }: { project: ProjectSummary; all: ProjectSummary[] } = $props();

  const alwaysOn = $derived(
    workspace.sets
      .filter(({ name, always_on }) => always_on && project.sets.length > 0 && !project.sets.includes(name))
      .map(({ name }) => name),
  );
  const others = $derived(
    all
      .filter(({ sets }) => sets.length > 0 && sets.join("\n") !== project.sets.join("\n"))
      .map(({ name, sets }) => ({ label: name, meaning: listed(sets), run: () => choose(sets) })),
  );

  function choose(sets: string[]): void {
    app.dialog = { kind: "use-sets", project: { id: project.id, name: project.name, sets } };
  }

  const repair = (): Promise<boolean> =>
    perform(workspace, { do: "use-sets", sets: project.sets, project: project.id });
  const letGo = (skill: string): Promise<boolean> =>
    perform(workspace, { do: "keep-on", skill, kept: false, project: project.id });

  function withoutSets(): string {
    const elsewhere = workspace.sets.filter(({ shelved }) => shelved > 0).map(({ name }) => name);
    if (project.liesIn !== null) {
      return t("No sets of its own. Some agents apply those of {project} here.", { project: project.liesIn });
    }
    if (elsewhere.length === 0) return t("No sets: it has the skills that load everywhere.");
    return t("No sets: it has the skills that load everywhere, and not those of {sets}.", { sets: listed(elsewhere) });
  }

  function nextStep({ step, agent, skills }: Unmet): MenuItem | undefined {
    if (!step) return undefined;
    switch (step.to) {
      case "trust":
        return { label: t("Trust the project…"), run: () => agent && trust(workspace, agent, project.id) };
      case "choose-sets":
        return { label: t("See the choices…"), run: () => choose(project.sets) };
      case "put-in-a-set":
        return { label: t("Put them in a set…"), run: () => (app.dialog = { kind: "new-set", skills: step.skills }) };
      case "take-out-of":
        return {
          label: t("Take out of {name}", { name: step.set }),
          run: () => changeSet(workspace, step.set, { remove: skills }),
        };
      case "show-skill":
        return { label: t("Show the skill"), run: () => workspace.showAnywhere(step.skill) };
      case "share":
        return { label: t("Share…"), run: () => agent && shareWithAgents(workspace, step.skills, [agent], "user") };
    }
  }
</script>

<section class="card" aria-label={project.name}>
  <div class="line card-head">
    <b class="clip">{project.name}</b>
    <span class="path clip">{project.path}</span>
    <span class="end"></span>
    {#if project.isOpen}
      <span class="dim small fixed">{t("Open now")}</span>
    {:else}
      <button class="link" onclick={() => workspace.set({ set: "project", path: project.id })}>{t("Open")}</button>
    {/if}
  </div>
  <div class="body stack">
    <div class="line wrap">
      <SetNames names={[...project.sets, ...alwaysOn]} />
      {#if project.sets.length === 0}
        <span class="dim">{withoutSets()}</span>
      {:else if project.follows !== null}
        <span class="dim">{t("as in its main checkout, {project}", { project: project.follows })}</span>
      {/if}
      <span class="end"></span>
      {#if others.length > 0}
        <Menu label={t("Copy sets from")} groups={[others]}>
          {t("Copy sets from")}<ChevronDown aria-hidden="true" />
        </Menu>
      {/if}
      {#if workspace.sets.length > 0 || project.sets.length > 0}
        <button class="button" onclick={() => choose(project.sets)}>{t("Choose sets…")}</button>
      {/if}
    </div>
    {#if project.keptOn.length > 0 || project.leftOut.length > 0}
      <div class="line wrap small">
        {#if project.keptOn.length > 0}<span class="dim">{t("Also kept on")}</span>{/if}
        {#each project.keptOn as name (name)}
          <button class="line kept" aria-label={t("Stop keeping {name} on", { name })} onclick={() => letGo(name)}>
            {name}<X aria-hidden="true" />
          </button>
        {/each}
        {#if project.leftOut.length > 0}
          <button class="link" onclick={() => (app.dialog = { kind: "keep-on", project })}>
            {t("Keep one more skill on…")}
          </button>
        {/if}
      </div>
    {/if}
    {#if project.needsRepair}
      <p class="note warn line">
        <span class="clip" title={project.outOfStep.join(", ")}>
          <b>{t("This project does not match its sets.")}</b>
          {project.outOfStep.length > 3 ? skillCount(project.outOfStep.length) : listed(project.outOfStep)}
        </span>
        <button class="link end" onclick={repair}>{t("Repair")}</button>
      </p>
    {/if}
    <dl>
      {#each project.agents as { agent, listed, tokens, budget_share } (agent)}
        <div>
          <dt>{workspace.nameOf(agent)}</dt>
          <dd class="dim small">
            {t("{listed} listed · {tokens} tokens", { listed: number(listed), tokens: number(tokens) })}
            {#if budget_share !== null}<br />{t("{share}% of budget", { share: budget_share })}{/if}
          </dd>
        </div>
      {/each}
    </dl>
  </div>
  {#if project.unmet.length > 0}
    <UnmetList unmet={project.unmet}>
      {#snippet step(unmet)}
        {const next = $derived(nextStep(unmet))}
        {#if next}<button class="link" onclick={next.run}>{next.label}</button>{/if}
      {/snippet}
    </UnmetList>
  {/if}
</section>

<style>
  .body {
    padding: 10px 14px;
    gap: 8px;
  }
  .kept {
    gap: 3px;
    padding: 0 3px 0 6px;
    border: 1px solid var(--edge);
    border-radius: 5px;
  }
  .kept :global(svg) {
    width: 12px;
    height: 12px;
  }
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(148px, 1fr));
    gap: 8px;
  }
</style>

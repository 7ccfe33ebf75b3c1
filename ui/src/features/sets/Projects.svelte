<!-- Every project that we or the agents know of, with its sets and what each agent lists in it. -->
<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import type { ProjectSummary } from "../../backend";
  import { number, skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import SetNames from "../../parts/SetNames.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { listed, t } from "../../words";

  const app = useApp();
  const workspace = useWorkspace();

  const answer = live(() => ({ ask: "projects" }));

  function choose({ id, name }: ProjectSummary, sets: string[]): void {
    app.dialog = { kind: "use-sets", project: { id, name, sets } };
  }

  function likeOthers(project: ProjectSummary): MenuItem[] {
    return (answer.value ?? [])
      .filter(({ sets }) => sets.length > 0 && sets.join("\n") !== project.sets.join("\n"))
      .map(({ name, sets }) => ({ label: name, meaning: listed(sets), run: () => choose(project, sets) }));
  }

  const openAnother = (): unknown => (app.dialog = { kind: "folder", purpose: "project" });
</script>

<div class="page stack">
  <header class="line">
    <h1>{t("Projects")}</h1>
    <button class="button end" onclick={openAnother}>{t("Open another project…")}</button>
  </header>
  {#if workspace.sets.length === 0}
    <p class="note line">
      <span>{t("A set is a named group of skills. A project that uses sets has only those, and its own.")}</span>
      <button class="link end" onclick={() => (app.dialog = { kind: "new-set", skills: [] })}>{t("New set…")}</button>
    </p>
  {/if}
  <Loaded from={answer}>
    {#snippet children(projects)}
      {#each projects as project (project.id)}
        {const others = $derived(likeOthers(project))}
        <section class="card" aria-label={project.name}>
          <div class="line card-head">
            <b class="clip">{project.name}</b>
            <span class="path clip">{project.path}</span>
            <span class="end"></span>
            {#if project.isOpen}
              <span class="dim small fixed">{t("Open now")}</span>
            {:else}
              <button class="link" onclick={() => workspace.set({ set: "project", path: project.id })}>
                {t("Open")}
              </button>
            {/if}
          </div>
          <div class="body stack">
            <div class="line wrap">
              <SetNames names={project.sets} />
              {#if project.sets.length === 0}<span class="dim">{t("No sets: all your skills are on.")}</span>{/if}
              <span class="end"></span>
              {#if others.length > 0}
                <Menu label={t("Same sets as")} groups={[others]}>
                  {t("Same sets as")}<ChevronDown aria-hidden="true" />
                </Menu>
              {/if}
              {#if workspace.sets.length > 0}
                <button class="button" onclick={() => choose(project, project.sets)}>{t("Choose sets…")}</button>
              {/if}
            </div>
            {#if project.outOfStep.length > 0}
              <p class="note warn line">
                <span class="clip" title={project.outOfStep.join(", ")}>
                  <b>{t("Out of step with its sets.")}</b>
                  {project.outOfStep.length > 3 ? skillCount(project.outOfStep.length) : listed(project.outOfStep)}
                </span>
                <button class="link end" onclick={() => choose(project, project.sets)}>{t("Use them again…")}</button>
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
        </section>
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
    max-width: 980px;
  }
  .body {
    padding: 10px 14px;
    gap: 8px;
  }
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(148px, 1fr));
    gap: 8px;
  }
</style>

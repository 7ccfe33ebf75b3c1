<!-- The set that the list is filtered by, and what can be done with it. -->
<script lang="ts">
  import Ellipsis from "~icons/lucide/ellipsis";
  import X from "~icons/lucide/x";
  import type { SetSummary } from "../../backend";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { code, listed, some, t } from "../../words";
  import { changeSet, removeSet, shelve } from "./actions";

  const workspace = useWorkspace();
  const list = useList();

  /** `null` for the skills that are in no set. */
  const { name }: { name: string | null } = $props();
  const set = $derived(workspace.sets.find((set) => set.name === name));

  /** Such as another project's own skills. */
  const unseen = $derived.by(() => {
    const seen = new Set(list.rows.map((row) => row.name));
    return set?.skills.filter((skill) => !seen.has(skill)) ?? [];
  });

  function about({ sources, always_on, only_in_its_projects, projects }: SetSummary): string {
    const parts = [
      t("{total, plural, one {used by # project} other {used by # projects}}", { total: projects.length }),
    ];
    if (always_on) parts[0] = t("always on");
    if (only_in_its_projects) parts.push(t("loads only in its projects"));
    if (sources.length > 0) parts.push(t("has all of {sources}", { sources: listed(sources) }));
    return parts.join(" · ");
  }

  function actions(set: SetSummary): MenuItem[][] {
    const choices: MenuItem[] = [
      {
        label: set.always_on ? t("Let each project choose it") : t("Make it always on"),
        meaning: set.always_on ? undefined : t("It is then on in every project that uses any set."),
        run: () => changeSet(workspace, set.name, { "always-on": !set.always_on }),
      },
    ];
    if (!set.always_on && !set.only_in_its_projects) {
      choices.push({
        label: t("Load only in its projects…"),
        meaning: t("Its skills leave the folders that agents always read. This works for every agent."),
        run: () => shelve(workspace, set, true),
      });
    }
    if (set.only_in_its_projects)
      choices.push({ label: t("Load everywhere again…"), run: () => shelve(workspace, set, false) });
    const remove = {
      label: t("Remove the set"),
      meaning: t("Its skills stay."),
      run: () => removeSet(workspace, set),
    };
    return [choices, [remove]];
  }

  $effect(() => {
    if (name !== null && !set && workspace.allSets.value) list.filterBy(undefined);
  });
</script>

<section class="line note" aria-label={t("Set")}>
  <b class="clip">{name ?? t("In no set")}</b>
  <span class="dim small clip about">
    {set ? about(set) : t("Those that are your own are switched off in projects that use sets.")}
  </span>
  {#if set}
    <button class="link" onclick={() => workspace.go("projects")}>{t("Use in a project")}</button>
    <Menu label={t("More for the set")} groups={actions(set)}><Ellipsis aria-hidden="true" /></Menu>
  {/if}
  <button class="button" aria-label={t("Show all")} onclick={() => list.filterBy(undefined)}><X /></button>
</section>
{#if unseen.length > 0}
  <p class="dim small" title={listed(unseen)}>
    <Sentence text={t("Not seen here: {skills}.", { skills: some(unseen.map(code)) })} />
  </p>
{/if}

<style>
  section {
    padding: 4px 4px 4px 12px;
  }
  .about {
    flex: 1;
  }
</style>

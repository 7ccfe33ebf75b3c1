<!-- Names a new set: of the selected skills, or without any of all that one source has. -->
<script lang="ts">
  import type { Handle, Intent, RowsUpdate, SetChange } from "../../backend";
  import { skillCount } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const workspace = useWorkspace();
  const list = useList();

  interface Source {
    label: string;
    change: SetChange;
  }

  /** A plugin's or a package's folder changes with its version, so it is offered by its name alone. */
  function sourcesOf({ groups, rows }: RowsUpdate): Source[] {
    const filled = new Set(rows.flatMap(({ group, copies = [] }) => [group, ...copies.map((copy) => copy.group)]));
    const folders = groups
      .filter(({ kind }, index) => !["built-in", "plugin", "package"].includes(kind) && filled.has(index))
      .map(({ root, title, path }) => ({ label: `${title} · ${path}`, change: { "add-folder": root } }));
    const origins = new Map(rows.flatMap(({ origin }) => (origin ? [[origin.key, origin.title] as const] : [])));
    return [...folders, ...[...origins].map(([key, label]) => ({ label, change: { "add-origin": key } }))];
  }

  const { skills }: { skills: Handle[] } = $props();
  const all = live(() => (skills.length === 0 ? { ask: "rows", agent: null, have: null } : undefined));
  const sources = $derived(all.value ? sourcesOf(all.value) : []);
  let typed = $state("");
  let source = $state(0);

  const name = $derived(typed.trim());
  const intent = $derived.by((): Intent | undefined => {
    const change = skills.length > 0 ? { add: skills } : sources[source]?.change;
    return name && change ? { do: "change-set", set: name, change } : undefined;
  });
</script>

<PlanDialog
  title={skills.length > 0 ? t("New set of {skills}", { skills: skillCount(skills.length) }) : t("New set")}
  confirm={t("Make the set")}
  {intent}
  ondone={() => list.clearTicks()}
>
  <label class="field">
    <span>{t("Name")}</span>
    <TextBox name="name" bind:value={typed} />
  </label>
  {#if skills.length === 0}
    <label class="field">
      <span>{t("With every skill of this source, now and later")}</span>
      <select class="box" name="source" bind:value={source}>
        {#each sources as { label }, index (index)}<option value={index}>{label}</option>{/each}
      </select>
    </label>
    <p class="dim small">{t("For a set of single skills, tick them in the list and choose Add to a set.")}</p>
  {/if}
  {#if workspace.sets.some((set) => set.name === name)}
    <p class="note warn">{t("There is a set of that name. The skills will be added to it.")}</p>
  {/if}
</PlanDialog>

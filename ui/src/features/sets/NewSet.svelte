<!-- Names a new set: of the selected skills, or without any of those that are picked here, or of a whole source. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import type { Handle, Intent, RowsUpdate, SetChange } from "../../backend";
  import { skillCount } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";
  import SkillPicker from "./SkillPicker.svelte";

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
  /** An index into `sources`. With none, the skills are picked one by one. */
  let source = $state<number | null>(null);
  const picked = new SvelteSet<Handle>();

  const name = $derived(typed.trim());
  const intent = $derived.by((): Intent | undefined => {
    const add = [...skills, ...picked];
    const change = source === null ? add.length > 0 && { add } : sources[source]?.change;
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
  {#if workspace.sets.some((set) => set.name === name)}
    <p class="note warn">{t("There is a set of that name. The skills will be added to it.")}</p>
  {/if}
  {#if skills.length === 0}
    <label class="field">
      <span>{t("Skills")}</span>
      <select class="box" name="source" bind:value={source}>
        <option value={null}>{t("Those that I tick")}</option>
        <optgroup label={t("Every skill of a source, now and later")}>
          {#each sources as { label }, index (index)}<option value={index}>{label}</option>{/each}
        </optgroup>
      </select>
    </label>
    {#if source === null && all.value}<SkillPicker rows={all.value.rows} {picked} />{/if}
  {/if}
</PlanDialog>

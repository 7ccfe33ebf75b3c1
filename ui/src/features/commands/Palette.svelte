<!-- Any command, an action on the selected skill, or a skill, by typing part of its name. -->
<script lang="ts">
  import { chord } from "../../parts/keyboard";
  import type { MenuItem } from "../../parts/menu-item";
  import Modal from "../../parts/Modal.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { fold } from "../../state/filter";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { skillActions } from "../changes/menu";
  import { commands } from "./commands";
  import { findSkills, type Match, type Rows } from "./skills";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  const detail = live(() =>
    workspace.view === "skills" && list.selected !== undefined
      ? { ask: "detail", skill: list.selected, copies: null }
      : undefined,
  );
  let query = $state("");
  let cursor = $state(0);
  const onclose = (): void => (app.dialog = undefined);

  const hasOtherAgents = $derived(list.agent !== null && workspace.agents.length > 1);
  const matrix = live(() => (hasOtherAgents ? { ask: "rows", agent: null, have: null } : undefined));
  const unseen = $derived.by((): Rows => {
    const column = workspace.agents.findIndex(({ id }) => id === list.agent);
    return { rows: matrix.value?.rows.filter(({ cells }) => !cells[column]) ?? [], groups: matrix.value?.groups ?? [] };
  });

  const actions = $derived.by((): MenuItem[] => {
    const general = commands(workspace)
      .filter(({ id }) => id !== "palette")
      .map(({ label, keys, run }) => ({ label, hint: chord(keys?.[0] ?? ""), run }));
    const skill = detail.value;
    if (!skill) return general;
    const own = skillActions(workspace, skill)
      .flat()
      .map((item) => ({ ...item, hint: skill.name }));
    return [...general, ...own];
  });

  const entryOf = ({ id, name, folder }: Match): MenuItem => ({
    label: name,
    hint: folder,
    run: () => workspace.showAnywhere(id),
  });

  const entries = $derived.by(() => {
    const words = fold(query).split(/\s+/);
    const skills = findSkills([list, unseen], query);
    return [
      ...skills.filter(({ isExact }) => isExact).map(entryOf),
      ...actions.filter(({ label }) => words.every((word) => fold(label).includes(word))),
      ...skills.filter(({ isExact }) => !isExact).map(entryOf),
    ];
  });

  function type(text: string): void {
    query = text;
    cursor = 0;
  }

  async function searchFurther(): Promise<void> {
    const text = query;
    onclose();
    await workspace.showList(null);
    list.marks.clear();
    list.setQuery(text);
  }

  function run(index: number): void {
    const entry = entries[index];
    if (!entry) return;
    onclose();
    setTimeout(entry.run);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    cursor = (cursor + step) % entries.length || 0;
    document.getElementById(`entry-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }
</script>

<Modal title={t("Command palette")} bare onconfirm={() => run(cursor)} {onclose}>
  <TextBox
    role="combobox"
    aria-label={t("Type a command or the name of a skill")}
    placeholder={t("Type a command or the name of a skill")}
    aria-expanded="true"
    aria-controls="entries"
    aria-activedescendant={entries[cursor] && `entry-${cursor}`}
    bind:value={() => query, type}
    {onkeydown}
  />
  <div id="entries" role="listbox" aria-label={t("Commands")} tabindex="-1" hidden={entries.length === 0}>
    {#each entries as { label, hint, meaning }, index (index)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the field has the focus and the keys) -->
      <div id="entry-{index}" role="option" class="line" aria-selected={index === cursor} onclick={() => run(index)}>
        <span class="clip">{label} <span class="dim small">{meaning}</span></span><span class="end dim small clip">
          {hint}
        </span>
      </div>
    {/each}
  </div>
  {#if entries.length === 0}<Nothing
      text={t("Nothing matches.")}
      step={t("Search inside the skills too")}
      onstep={searchFurther}
    />{/if}
</Modal>

<style>
  #entries {
    max-height: 50vh;
    overflow: auto;
  }
  [role="option"] {
    padding: 6px 10px;
    border-radius: 6px;
    cursor: pointer;
  }
  [role="option"]:hover {
    background: var(--hover);
  }
  [role="option"][aria-selected="true"] {
    background: var(--pick);
  }
</style>

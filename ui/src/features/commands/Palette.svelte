<!-- One search for skills, their contents, projects and commands. -->
<script lang="ts">
  import type { Handle, LineInSkill } from "../../backend";
  import { chord } from "../../parts/keyboard";
  import type { MenuItem } from "../../parts/menu-item";
  import Modal from "../../parts/Modal.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { fold } from "../../state/filter";
  import { byHandle, entryOf as lookUp, SEARCH_PAUSE, wantedInside } from "../../state/inside";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { skillActions } from "../changes/menu";
  import { commands } from "./commands";
  import { projectItems } from "./projects";
  import { findSkills, type Match, type Rows } from "./skills";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  const detail = live(() =>
    workspace.view === "skills" && list.selected !== undefined
      ? { ask: "detail", skill: list.selected, copies: null }
      : undefined,
  );
  type Section = [title: string, items: MenuItem[]];

  let query = $state("");
  let cursor = $state(0);
  const onclose = (): void => (app.dialog = undefined);

  const hasOtherAgents = $derived(list.agent !== null && workspace.agents.length > 1);
  const everyone = live(() => (hasOtherAgents ? { ask: "rows", agent: null, have: null } : undefined));
  const unseen = $derived.by((): Rows => {
    const column = workspace.agents.findIndex(({ id }) => id === list.agent);
    return {
      rows: everyone.value?.rows.filter(({ cells }) => !cells[column]) ?? [],
      groups: everyone.value?.groups ?? [],
    };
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

  const projects = $derived(projectItems(workspace));

  const sets = $derived(
    workspace.sets.map(({ name }) => ({ label: name, run: () => workspace.showSet({ set: name }) })),
  );

  const MOST_LINES = 8;
  const wanted = $derived(wantedInside(query));
  let settled = $state<string>();
  const found = live(() => (wanted !== undefined && settled === wanted ? { ask: "find", text: wanted } : undefined));
  const isSearching = $derived(wanted !== undefined && !found.value && !found.failure);
  $effect(() => {
    const text = wanted;
    const timer = setTimeout(() => (settled = text), SEARCH_PAUSE);
    return () => clearTimeout(timer);
  });

  async function showInList(text: string, lines: LineInSkill[], skill?: Handle): Promise<void> {
    await workspace.showList(null);
    list.clearFilters();
    list.setQuery(text);
    list.setLines(text, lines);
    if (skill !== undefined) list.reveal(skill);
  }

  function contents(text: string, named: Match[]): MenuItem[] {
    const hits = found.value ?? [];
    const lines = byHandle(hits);
    const known = new Set(named.map(({ id }) => id));
    const all = [...list.rows, ...unseen.rows].flatMap((row) => {
      const line = known.has(row.id) ? undefined : lookUp(row, lines);
      return line ? [{ label: row.name, meaning: line.text, run: () => showInList(text, hits, row.id) }] : [];
    });
    if (all.length <= MOST_LINES) return all;
    const more = {
      label: t("Show all {total, number} in the list", { total: all.length }),
      run: () => showInList(text, hits),
    };
    return [...all.slice(0, MOST_LINES), more];
  }

  /** What comes late comes last, so that nothing moves under the cursor. */
  const entries = $derived.by(() => {
    const words = fold(query).split(/\s+/);
    const fits = (text: string): boolean => words.every((word) => fold(text).includes(word));
    const skills = findSkills([list, unseen], query);
    const ofSkills: Section = [t("Skills"), skills.map(entryOf)];
    const others: Section[] = [
      [t("Commands"), actions.filter(({ label }) => fits(label))],
      [t("Projects"), projects.filter(({ label, hint }) => fits(`${label} ${hint}`))],
      [t("Sets"), sets.filter(({ label }) => fits(label))],
    ];
    const isCommand = others.some(([, items]) => items.some(({ label }) => fold(label).startsWith(fold(query).trim())));
    const sections = isCommand && !skills[0]?.isExact ? [...others, ofSkills] : [ofSkills, ...others];
    if (wanted !== undefined) sections.push([t("In their files"), contents(wanted, skills)]);
    return sections.flatMap(([title, items]) => items.map((item, at) => ({ ...item, title: at === 0 ? title : "" })));
  });

  function type(text: string): void {
    query = text;
    cursor = 0;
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

<Modal title={t("Search everything")} bare onconfirm={() => run(cursor)} {onclose}>
  <TextBox
    role="combobox"
    aria-label={t("Search skills, their text, projects and commands")}
    placeholder={t("Search skills, their text, projects and commands")}
    aria-expanded="true"
    aria-controls="entries"
    aria-activedescendant={entries[cursor] && `entry-${cursor}`}
    bind:value={() => query, type}
    {onkeydown}
  />
  <div id="entries" role="listbox" aria-label={t("Results")} tabindex="-1" hidden={entries.length === 0}>
    {#each entries as { title, label, hint, meaning }, index (index)}
      {#if title}<div class="title dim small" role="presentation">{title}</div>{/if}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the field has the focus and the keys) -->
      <div id="entry-{index}" role="option" class="line" aria-selected={index === cursor} onclick={() => run(index)}>
        <span class="clip">{label} <span class="dim small">{meaning}</span></span><span class="end dim small clip">
          {hint}
        </span>
      </div>
    {/each}
  </div>
  {#if found.failure && found.failure.kind !== "cancelled"}
    <p class="note bad" role="alert"><Sentence text={found.failure.message} /></p>
  {:else if entries.length === 0}
    <p class="nothing" role="status">
      {isSearching ? t("Searching inside the skills…") : t("Nothing matches. Try fewer letters.")}
    </p>
  {/if}
</Modal>

<style>
  #entries {
    max-height: 50vh;
    overflow: auto;
  }
  .title {
    padding: 6px 10px 2px;
    font-weight: 600;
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

// The rows of the list or the table, and what the user has filtered and selected among them.
import { SvelteSet } from "svelte/reactivity";
import type { AgentId, Group, Handle, LineInSkill, Row, RowsUpdate } from "../backend";
import type { Mark } from "../parts/status";
import { toggle } from "../parts/toggle";
import { t } from "../words";
import { NOTHING_KNOWN } from "./by-name";
import { hasMark, idsOf, namedExactly, prepare, sameSkills, search, standsFor, withCopies } from "./filter";
import { byHandle, can, entryOf, wantedInside, type AbilityFilter, type ByHandle } from "./inside";
import { isRow, itemsOf, keyOf, rankedSections, sectionsOf, withAddedFolders } from "./items";
import type { Grouping, Item, Section } from "./items";
import { nextOrder, sorted, titleOf, type Column, type Order } from "./order";
import { passes, setsByName, type SetFilter } from "./sets";

export class List {
  #byName = NOTHING_KNOWN;
  /** Whose rows these are; `null` for all agents. */
  agent = $state<AgentId | null>();
  rows = $state.raw<Row[]>([]);
  groups = $state.raw<Group[]>([]);
  query = $state("");
  marks = new SvelteSet<Mark>();
  setFilter = $state.raw<SetFilter>();
  abilityFilter = $state<AbilityFilter>();
  #searched = $state.raw<{ text: string; bySkill: ByHandle<LineInSkill> }>();
  wantsTable = $state(false);
  isTable = $derived(this.wantsTable && this.agent === null);
  /** The window has no room for a pane beside the list. */
  isNarrow = $state(false);
  /** The window has room for only a few rows, as at 200%. */
  isShort = $state(false);
  /** A pane stands beside the rows. Otherwise an open skill lies over them. */
  isSplit = $derived(!this.isTable && !this.isNarrow);
  /** It holds in the table alone, in place of the grouping. */
  order = $state.raw<Order>();
  grouping = $state<Grouping>("source");
  folded = new SvelteSet<string>();

  /** The skill in the detail pane. Without one, the list has the overview beside it. */
  selected = $state<Handle>();
  /** Its other locations, by which another agent's list may know it. */
  aliases: Handle[] = [];
  /** The key of the item that the keyboard is on. */
  cursor = $state<string>();
  /** Where the keyboard is in a row: 0 is the skill's name, and the agents follow. */
  column = $state(0);
  /** The open card with one agent's verdict. */
  card = $state.raw<{ skill: Handle; agent: AgentId; anchor: HTMLElement }>();
  /** Grows whenever the cursor should be scrolled into view. */
  jumps = $state(0);
  /** The open context menu. */
  menu = $state.raw<{ skills: Handle[]; at: DOMRect }>();
  /** A tick outlasts a search that hides its row, but counts for nothing meanwhile. */
  #ticked = new SvelteSet<Handle>();
  /** Where the range being selected began, and what was ticked before it. */
  #range: { from: string | undefined; before: Handle[] } | undefined;
  #revision: number | null = null;

  setsOf = $derived(setsByName(this.#byName.sets));
  #inSet = $derived.by(() => {
    const filter = this.setFilter;
    return filter ? this.rows.filter(({ name }) => passes(filter, this.setsOf.get(name))) : this.rows;
  });
  #able = $derived.by(() => {
    const filter = this.abilityFilter;
    return filter ? this.#inSet.filter((row) => this.can(row, filter)) : this.#inSet;
  });
  toLookAt = $derived(idsOf(this.rows.filter((row) => this.can(row, "look"))));
  /** What to look for inside the skills. */
  wanted = $derived(wantedInside(this.query));
  /** The answer to that, once it has come. */
  lines = $derived(this.#searched?.text === this.wanted ? this.#searched : undefined);
  #byTheirRows = $derived(search(this.#able, this.groups, this.query));
  #byTheirText = $derived.by(() => {
    const lines = this.lines?.bySkill;
    if (!lines?.size) return [];
    const known = idsOf(this.#byTheirRows);
    return this.#able.filter((row) => !known.has(row.id) && entryOf(row, lines));
  });
  #onlyByText = $derived(idsOf(this.#byTheirText));
  found = $derived(this.#byTheirText.length === 0 ? this.#byTheirRows : this.#byTheirRows.concat(this.#byTheirText));
  shown = $derived.by(() => {
    const marks = [...this.marks];
    return marks.length === 0 ? this.found : this.found.filter((row) => marks.some((mark) => hasMark(row, mark)));
  });
  isFiltered = $derived(
    this.query.trim() !== "" || this.marks.size > 0 || this.setFilter !== undefined || this.abilityFilter !== undefined,
  );
  #exact = $derived(namedExactly(this.shown, this.groups, this.query));
  #isSearching = $derived(this.query !== "");
  items = $derived(itemsOf(this.#sections(), (key) => !this.#isSearching && this.folded.has(key)));
  index = $derived(this.#find(this.cursor));
  /** The selection: the ticked skills that the search and the filters leave. */
  chosen: Handle[] = $derived(
    this.#ticked.size === 0 ? [] : this.shown.map(keyOf).filter((id) => this.#ticked.has(id)),
  );

  constructor(byName = NOTHING_KNOWN) {
    this.#byName = byName;
  }

  /** What only a skill's files have comes last, so that no row moves when that arrives. */
  #sections(): Section[] {
    const byText = this.#onlyByText;
    if (byText.size === 0) return this.#sectionsOf(this.shown);
    const rows = this.shown.filter(({ id }) => byText.has(id));
    const rest = this.#sectionsOf(this.shown.filter(({ id }) => !byText.has(id)));
    return rows.length === 0 ? rest : [...rest, { key: "text", title: t("In their files"), rows }];
  }

  #sectionsOf(shown: Row[]): Section[] {
    if (this.#exact.length > 0) return rankedSections(this.#exact, shown, this.groups, this.grouping);
    if (this.isTable && this.order && shown.length > 0) {
      const rows = sorted(shown, this.order, this.#byName.figures);
      return [{ key: "sorted", title: titleOf(this.order), rows }];
    }
    const sections = sectionsOf(shown, this.groups, this.grouping);
    return this.grouping === "source" && !this.isFiltered ? withAddedFolders(sections, this.groups) : sections;
  }

  can(row: Row, filter: AbilityFilter): boolean {
    return can(row, this.#byName.abilities, filter);
  }

  /** For a row that the search has found by its files alone. */
  lineOf(row: Row): LineInSkill | undefined {
    return this.lines && this.#onlyByText.has(row.id) ? entryOf(row, this.lines.bySkill) : undefined;
  }

  setLines(text: string, found: LineInSkill[]): void {
    this.#searched = { text, bySkill: byHandle(found) };
    if (this.index < 0) this.#followFilters();
  }

  #find(key: string | undefined): number {
    return key === undefined ? -1 : this.items.findIndex((item) => keyOf(item) === key);
  }

  get #hasPane(): boolean {
    return this.isSplit || this.selected !== undefined;
  }

  /** The version of that agent's rows that is here, so that the backend can send only what differs. */
  revisionFor(agent: AgentId | null): number | null {
    return agent === this.agent ? this.#revision : null;
  }

  update(agent: AgentId | null, { revision, groups, start, keep, rows }: RowsUpdate): void {
    const isSame = agent === this.agent;
    const old = this.rows;
    const place = this.index;
    this.agent = agent;
    this.#revision = revision;
    if (JSON.stringify(groups) !== JSON.stringify(this.groups)) this.groups = groups;
    if (rows.length > 0 || start + keep !== old.length) {
      this.rows = old.slice(0, start).concat(rows, old.slice(old.length - keep));
      prepare(rows, this.groups);
      // Its anchor may now be in another skill's row.
      this.card = undefined;
      this.#keepTicks(isSame ? [] : old);
      this.#keepSelection(isSame ? old : [], place);
    }
    if (isSame) return;
    this.jumps++;
    this.column = 0;
    if (this.isTable) this.selected = undefined;
  }

  /** `others` are the rows of the list that was left, which may know a skill by another of its links or copies. */
  #keepTicks(others: Row[]): void {
    if (this.#ticked.size === 0) return;
    this.#setTicks(sameSkills([...this.#ticked], others, this.rows));
    this.#range = undefined;
  }

  /** Stays on the same skill if it is still there, else on one that took its place. */
  #keepSelection(old: Row[], place: number): void {
    const selected = this.selected;
    if (selected === undefined || this.rowOf(selected)) return;
    let next = this.rows.find(({ id }) => this.aliases.includes(id));
    if (old.length > 0) next ??= this.#renamed(old) ?? this.#near(place);
    this.selected = next?.id;
    this.cursor = next?.id;
  }

  /** If one row went and the count is the same, the row that came is that skill under another name. */
  #renamed(old: Row[]): Row | undefined {
    if (old.length !== this.rows.length) return undefined;
    const known = idsOf(old);
    return this.rows.find(({ id }) => !known.has(id));
  }

  #near(place: number): Row | undefined {
    const from = Math.max(place, 0);
    return this.items.slice(from).find(isRow) ?? this.items.slice(0, from).reverse().find(isRow);
  }

  /** For all agents, one row stands for every copy of a name. */
  rowOf(skill: Handle): Row | undefined {
    return this.rows.find((row) => standsFor(row, skill));
  }

  /** These skills, and the copies that are folded into their rows. */
  withCopies(skills: Handle[]): Handle[] {
    return withCopies(this.rows, skills);
  }

  isOpen(row: Row): boolean {
    return this.selected !== undefined && standsFor(row, this.selected);
  }

  /** Moves the cursor. The detail pane follows, if there is one. */
  moveTo(item: Item): void {
    this.#range = undefined;
    this.cursor = keyOf(item);
    if (isRow(item) && this.#hasPane) this.selected = item.id;
  }

  /** Moves the cursor, and shows the skill in the detail pane. */
  open(row: Row): void {
    this.column = 0;
    this.selected = row.id;
    this.moveTo(row);
  }

  /** Moves the cursor, and ticks the rows from where it was when the range began. */
  extendTo(item: Item): void {
    const range = this.#range ?? { from: this.cursor, before: [...this.#ticked] };
    this.moveTo(item);
    this.#range = range;
    const found = this.#find(range.from);
    const start = found < 0 ? this.index : found;
    const between = this.items.slice(Math.min(start, this.index), Math.max(start, this.index) + 1);
    this.#setTicks([...range.before, ...between.filter(isRow).map(keyOf)]);
  }

  isTicked(skill: Handle): boolean {
    return this.#ticked.has(skill);
  }

  toggleTick(row: Row): void {
    this.column = 0;
    this.moveTo(row);
    toggle(this.#ticked, row.id);
    // The bar that comes with the first tick may take the room of this row.
    this.jumps++;
  }

  tickAll(): void {
    for (const row of this.items.filter(isRow)) this.#ticked.add(row.id);
    this.#range = undefined;
  }

  clearTicks(): void {
    this.#ticked.clear();
    this.#range = undefined;
  }

  #setTicks(skills: Handle[]): void {
    this.#ticked.clear();
    for (const skill of skills) this.#ticked.add(skill);
  }

  get current(): Item | undefined {
    return this.items[this.index];
  }

  /** The skills that a key acts on: the one under the cursor, and the rest of the selection if it is part of that. */
  get targets(): Handle[] {
    const item = this.current;
    return isRow(item) && !this.isTicked(item.id) ? [item.id] : this.chosen;
  }

  toggleFold(key: string): void {
    toggle(this.folded, key);
  }

  setQuery(query: string): void {
    this.query = query;
    this.#followFilters();
  }

  toggleMark(mark: Mark): void {
    toggle(this.marks, mark);
    this.#followFilters();
  }

  filterBy(filter: SetFilter | undefined): void {
    this.setFilter = filter;
    this.#followFilters();
  }

  filterByAbility(filter: AbilityFilter | undefined): void {
    this.abilityFilter = filter;
    this.#followFilters();
  }

  sortBy(column: Column): void {
    this.order = nextOrder(this.order, column);
    this.cursor = undefined;
    this.jumps++;
  }

  clearFilters(): void {
    this.marks.clear();
    this.setFilter = undefined;
    this.abilityFilter = undefined;
    this.setQuery("");
  }

  /** The cursor and the detail pane leave a skill that a filter takes away, and go to one that is named exactly. */
  #followFilters(): void {
    this.column = 0;
    this.jumps++;
    // The overview stays until a skill is searched for or chosen.
    if (this.selected === undefined && this.query === "") {
      if (this.index < 0) this.cursor = undefined;
      return;
    }
    const candidates = this.#exact.length > 0 ? this.#exact : this.shown;
    const current = this.selected ?? this.cursor;
    const staying = candidates.find(({ id }) => id === current);
    if (!staying) this.selected = undefined;
    const next = staying ?? this.items.find(isRow);
    if (next) this.moveTo(next);
    else this.cursor = undefined;
  }

  /** Opens a skill and scrolls to it, dropping any filter that hides it. */
  reveal(skill: Handle): void {
    const row = this.rowOf(skill);
    if (row && this.#find(row.id) < 0) this.clearFilters();
    if (row && this.#find(row.id) < 0) this.folded.clear();
    this.selected = skill;
    this.column = 0;
    this.cursor = row?.id ?? skill;
    this.#range = undefined;
    this.jumps++;
  }
}

// The rows of the list or the matrix, and what the user has filtered and selected among them.
import { SvelteSet } from "svelte/reactivity";
import type { AgentId, Group, Handle, Row, RowsUpdate } from "../backend";
import type { Mark } from "../parts/status";
import { arrange, hasMark, idsOf, isRow, keyOf, prepare, search, type Grouping, type Item } from "./filter";

export class List {
  /** Whose rows these are; `null` for all agents. */
  agent = $state<AgentId | null>();
  rows = $state.raw<Row[]>([]);
  groups = $state.raw<Group[]>([]);
  query = $state("");
  marks = new SvelteSet<Mark>();
  grouping = $state<Grouping>("source");
  folded = new SvelteSet<string>();

  /** The skill in the detail pane. */
  selected = $state<Handle>();
  /** Its other locations, by which another agent's list may know it. */
  aliases: Handle[] = [];
  /** The skills chosen for one change, when there are several. */
  chosen = $state.raw<Handle[]>([]);
  /** The key of the item that the keyboard is on. */
  cursor = $state<string>();
  /** Grows whenever the cursor should be scrolled into view. */
  jumps = $state(0);
  /** The open context menu. */
  menu = $state.raw<{ skills: Handle[]; at: DOMRect }>();
  #revision: number | null = null;

  found = $derived(search(this.rows, this.groups, this.query));
  shown = $derived.by(() => {
    const marks = [...this.marks];
    return marks.length === 0 ? this.found : this.found.filter((row) => marks.some((mark) => hasMark(row, mark)));
  });
  isFiltered = $derived(this.query.trim() !== "" || this.marks.size > 0);
  items = $derived(
    arrange(this.shown, this.groups, this.grouping, this.query ? new SvelteSet() : this.folded, this.isFiltered),
  );
  index = $derived(this.#find(this.cursor));

  #find(key: string | undefined): number {
    return this.items.findIndex((item) => keyOf(item) === key);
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
      this.#keepSelection(isSame ? old : [], isSame ? place : 0);
    }
    if (isSame) return;
    this.jumps++;
    // The matrix opens with all its columns in sight.
    if (agent === null) {
      this.selected = undefined;
      this.chosen = [];
    }
  }

  /** Stays on the same skill if it is still there, else on one that took its place. */
  #keepSelection(old: Row[], place: number): void {
    const ids = idsOf(this.chosen.length > 0 ? this.rows : []);
    this.chosen = this.chosen.filter((id) => ids.has(id));
    const selected = this.selected;
    if (this.rows.some(({ id }) => id === selected)) return;
    if (this.agent === null && this.selected === undefined) return;
    const known = old.length === this.rows.length ? idsOf(old) : undefined;
    const renamed = known && this.rows.find(({ id }) => !known.has(id));
    const near = [...this.items.slice(Math.max(place, 0)), ...this.items.slice(0, Math.max(place, 0)).reverse()].find(
      isRow,
    );
    this.selected = this.cursor = (this.rows.find((row) => this.aliases.includes(row.id)) ?? renamed ?? near)?.id;
  }

  select(item: Item, how: "only" | "toggle" | "range" = "only"): void {
    this.cursor = keyOf(item);
    if (!isRow(item)) return;
    const anchor = how === "only" ? -1 : this.#find(this.selected);
    if (anchor < 0) {
      [this.selected, this.chosen] = [item.id, []];
    } else if (how === "range") {
      const between = this.items.slice(Math.min(anchor, this.index), Math.max(anchor, this.index) + 1);
      this.chosen = between.filter(isRow).map(keyOf);
    } else {
      const chosen = this.targets;
      this.chosen = chosen.includes(item.id) ? chosen.filter((id) => id !== item.id) : [...chosen, item.id];
      if (this.chosen.length === 1) [this.selected, this.chosen] = [this.chosen[0], []];
    }
  }

  /** The skills that a key or a button acts on. */
  get targets(): Handle[] {
    return this.chosen.length > 0 || this.selected === undefined ? this.chosen : [this.selected];
  }

  toggleFold(key: string): void {
    if (!this.folded.delete(key)) this.folded.add(key);
  }

  clearFilters(): void {
    this.query = "";
    this.marks.clear();
    this.jumps++;
  }

  /** Selects a skill and scrolls to it, dropping any filter that hides it. */
  reveal(skill: Handle): void {
    [this.selected, this.cursor, this.chosen] = [skill, skill, []];
    if (this.index < 0 && this.rows.some((row) => row.id === skill)) {
      this.clearFilters();
      if (this.index < 0) this.folded.clear();
    }
    this.jumps++;
  }
}

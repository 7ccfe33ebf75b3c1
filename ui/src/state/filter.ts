// Which rows a search or a filter leaves.
import type { Group, Handle, Row } from "../backend";
import type { Mark } from "../parts/status";

/** Full-width and composed forms match their plain ones, case does not count, and either slash matches the other. */
export function fold(text: string): string {
  const plain = /[^ -~\n]/.test(text) ? text.normalize("NFKC") : text;
  return plain.toLowerCase().replaceAll("\\", "/");
}

export const idsOf = (rows: Row[]): ReadonlySet<string> => new Set(rows.map(({ id }) => id));

export const standsFor = ({ id, copies }: Row, skill: Handle): boolean =>
  id === skill || copies?.some((copy) => copy.id === skill) === true;

export function withCopies(rows: Row[], skills: Handle[]): Handle[] {
  const all = new Set(skills);
  for (const { id, copies = [] } of rows) {
    if (copies.length === 0) continue;
    const files = [id, ...copies.map((copy) => copy.id)];
    if (files.some((file) => all.has(file))) files.forEach((file) => all.add(file));
  }
  return [...all];
}

/** Those of the skills that `rows` have, by the same handle or else by the name that they had among `others`. */
export function sameSkills(skills: Handle[], others: Row[], rows: Row[]): Handle[] {
  const wanted = new Set(skills);
  const ids = idsOf(rows);
  const lost = new Set(others.filter(({ id }) => wanted.has(id) && !ids.has(id)).map(({ name }) => name));
  return rows.filter(({ id, name }) => wanted.has(id) || lost.delete(name)).map(({ id }) => id);
}

const BATCH = 250;
/** A row keeps its own text for searching, since a lookup for each of thousands would take longer than the search. */
const HAYSTACK = Symbol();
/** The names of all rows that have been searched, folded. */
const names = new Set<string>();

function haystack(row: Row & { [HAYSTACK]?: string }, groups: Group[]): string {
  let text = row[HAYSTACK];
  if (text === undefined) {
    const files = [row, ...(row.copies ?? [])].map(({ id, description, group: index }) => {
      // The path as it is shown, so that the home folder's own name does not match everything.
      const group = groups[index];
      return `${description}\n${group && id.startsWith(group.root) ? group.path + id.slice(group.root.length) : id}`;
    });
    text = fold(`${row.name}\n${files.join("\n")}\n${row.origin?.title ?? ""}`);
    row[HAYSTACK] = text;
    names.add(fold(row.name));
  }
  return text;
}

/** Readies rows for search a few at a time, so that the first keystroke is as quick as the rest. */
export function prepare(rows: Row[], groups: Group[], from = 0): void {
  setTimeout(() => {
    for (const row of rows.slice(from, from + BATCH)) haystack(row, groups);
    if (from + BATCH < rows.length) prepare(rows, groups, from + BATCH);
  }, 5);
}

/** The results on the way to the present query, so that neither typing on nor deleting searches all rows again. */
const trails = new WeakMap<Row[], { query: string; found: Row[] }[]>();

/** Keeps the rows that have every word of the query in their name, description or path. */
export function search(rows: Row[], groups: Group[], typed: string): Row[] {
  const query = fold(typed);
  const words = query.split(/\s+/).filter(Boolean);
  // Typing on can only narrow the result, unless a slash makes it a search of whole paths.
  const trail = (trails.get(rows) ?? []).filter((step) => query.startsWith(step.query) && !query.includes("/"));
  const last = trail.at(-1);
  trails.set(rows, trail);
  if (last?.query === query) return last.found;
  const known = last?.found ?? rows;
  const met = last?.query.split(/\s+/) ?? [];
  let found = known;
  for (const word of words.filter((word) => !met.includes(word))) {
    const isPath = word.includes("/");
    found = found.filter(
      (row) =>
        haystack(row, groups).includes(word) ||
        (isPath && [row, ...(row.copies ?? [])].some(({ id }) => fold(id).includes(word))),
    );
  }
  // The same rows in the same array leave the list as it is drawn.
  if (found.length === known.length) found = known;
  trail.push({ query, found });
  return found;
}

const NO_ROWS: Row[] = [];

/** Of the rows that a search has found, those whose whole name is what was typed. */
export function namedExactly(found: Row[], groups: Group[], typed: string): Row[] {
  const name = fold(typed).trim();
  if (name === "" || !names.has(name)) return NO_ROWS;
  return found.filter((row) => haystack(row, groups).startsWith(`${name}\n`));
}

/** How many of the rows have each mark. */
export function tally(rows: Row[]): Partial<Record<Mark, number>> {
  const totals = new Map<Mark, number>();
  const count = (mark: Mark): unknown => totals.set(mark, (totals.get(mark) ?? 0) + 1);
  for (const { cells } of rows) {
    let warns = false;
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index];
      if (!cell) continue;
      warns ||= cell.warning !== undefined;
      let first = 0;
      while (cells[first]?.status !== cell.status) first++;
      if (first === index) count(cell.status);
    }
    if (warns) count("warning");
  }
  return Object.fromEntries(totals);
}

export function hasMark(row: Row, mark: Mark): boolean {
  return row.cells.some((cell) => (mark === "warning" ? cell?.warning !== undefined : cell?.status === mark));
}

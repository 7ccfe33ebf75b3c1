// Which rows are shown, and under which headings.
import type { Group, Row } from "../backend";
import type { Mark } from "../parts/status";
import { t } from "../words";

export type Grouping = "source" | "origin";

export interface Heading {
  key: string;
  title: string;
  group?: Group;
  total: number;
  folded: boolean;
}
export type Item = Heading | Row;

export const isRow = (item: Item | undefined): item is Row => item !== undefined && "cells" in item;
export const keyOf = (item: Item): string => (isRow(item) ? item.id : item.key);

/** Full-width and composed forms match their plain ones, case does not count, and either slash matches the other. */
export function fold(text: string): string {
  const plain = /[^ -~\n]/.test(text) ? text.normalize("NFKC") : text;
  return plain.toLowerCase().replaceAll("\\", "/");
}

export const idsOf = (rows: Row[]): ReadonlySet<string> => new Set(rows.map(({ id }) => id));

const haystacks = new WeakMap<Row, string>();

function haystack(row: Row, groups: Group[]): string {
  let text = haystacks.get(row);
  if (text === undefined) {
    // The path as it is shown, so that the home folder's own name does not match everything.
    const group = groups[row.group];
    const path = group && row.id.startsWith(group.root) ? group.path + row.id.slice(group.root.length) : row.id;
    haystacks.set(row, (text = fold(`${row.name}\n${row.description}\n${path}\n${row.origin ?? ""}`)));
  }
  return text;
}

/** Readies rows for search a few at a time, so that the first keystroke is as quick as the rest. */
export function prepare(rows: Row[], groups: Group[], from = 0): void {
  setTimeout(() => {
    rows.slice(from, from + 250).forEach((row) => haystack(row, groups));
    if (from + 250 < rows.length) prepare(rows, groups, from + 250);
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
  let found = last?.found ?? rows;

  for (const word of words)
    found = found.filter(
      (row) => haystack(row, groups).includes(word) || (word.includes("/") && fold(row.id).includes(word)),
    );
  trail.push({ query, found });
  return found;
}

/** How many of the rows have each mark. */
export function tally(rows: Row[]): Partial<Record<Mark, number>> {
  const totals: Partial<Record<Mark, number>> = {};
  for (const { cells } of rows) {
    let warns = false;
    cells.forEach((cell, index) => {
      if (!cell) return;
      warns ||= cell.warning !== undefined;
      let first = 0;
      while (cells[first]?.status !== cell.status) first++;
      if (first === index) totals[cell.status] = (totals[cell.status] ?? 0) + 1;
    });
    if (warns) totals.warning = (totals.warning ?? 0) + 1;
  }
  return totals;
}

export function hasMark(row: Row, mark: Mark): boolean {
  return row.cells.some((cell) => (mark === "warning" ? cell?.warning !== undefined : cell?.status === mark));
}

export function arrange(
  rows: Row[],
  groups: Group[],
  by: Grouping,
  folded: ReadonlySet<string>,
  isFiltered: boolean,
): Item[] {
  const sections = new Map<string, { title: string; group?: Group; rows: Row[] }>();
  // A folder that the user added stays in sight even when it is empty, or it could not be removed.
  const added = by === "source" ? groups.filter(({ kind }) => kind === "added") : [];
  const section = (key: string, title: string, group?: Group): Row[] => {
    if (!sections.has(key)) sections.set(key, { title, group, rows: [] });
    return sections.get(key)?.rows ?? [];
  };
  const bySource = (group?: Group): Row[] =>
    section(`source ${group?.title} ${group?.root}`, group?.title ?? "", group);
  const ofGroup: Row[][] = [];
  for (const row of rows) {
    const into =
      by === "origin"
        ? section(`origin ${row.origin}`, row.origin ?? t("No recorded origin"))
        : (ofGroup[row.group] ??= bySource(groups[row.group]));
    into.push(row);
  }
  added.forEach(bySource);
  const parts = [...sections].map(([key, { title, group, rows }]): Item[] => {
    const heading: Item[] = [{ key, title, group, total: rows.length, folded: folded.has(key) }];
    return rows.length === 0 && isFiltered ? [] : folded.has(key) ? heading : heading.concat(rows);
  });
  return ([] as Item[]).concat(...parts);
}

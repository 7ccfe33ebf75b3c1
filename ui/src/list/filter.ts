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

/** Full-width and composed forms match their plain ones, and case does not count. */
export const fold = (text: string): string => text.normalize("NFKC").toLowerCase();
const haystacks = new WeakMap<Row, string>();

/** Keeps the rows that have every word of the query in their name, description or path. */
export function search(rows: Row[], groups: Group[], query: string): Row[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  const haystack = (row: Row): string => {
    let text = haystacks.get(row);
    if (text === undefined) {
      // The path as it is shown, so that the home folder's own name does not match everything.
      const group = groups[row.group];
      const path = group && row.id.startsWith(group.root) ? group.path + row.id.slice(group.root.length) : row.id;
      haystacks.set(row, (text = fold(`${row.name}\n${row.description}\n${path}\n${row.origin ?? ""}`)));
    }
    return text;
  };
  return rows.filter((row) =>
    words.every((word) => haystack(row).includes(word) || (word.includes("/") && fold(row.id).includes(word))),
  );
}

export function hasMark(row: Row, mark: Mark): boolean {
  return row.cells.some((cell) => (mark === "warning" ? cell?.warning !== undefined : cell?.status === mark));
}

export function arrange(rows: Row[], groups: Group[], by: Grouping, folded: ReadonlySet<string>): Item[] {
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
  return [...sections].flatMap(([key, { title, group, rows }]): Item[] => {
    const heading = { key, title, group, total: rows.length, folded: folded.has(key) };
    return heading.folded ? [heading] : [heading, ...rows];
  });
}

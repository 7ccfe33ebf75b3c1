// The rows under their headings, in the order in which they are drawn.
import type { Group, Row } from "../backend";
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

export interface Section {
  key: string;
  title: string;
  group?: Group;
  rows: Row[];
}

const ofSource = (group: Group | undefined): Section => ({
  key: `source ${group?.title} ${group?.root}`,
  title: group?.title ?? "",
  group,
  rows: [],
});
const ofOrigin = (origin: string | undefined): Section => ({
  key: `origin ${origin}`,
  title: origin ?? t("No recorded origin"),
  rows: [],
});

/** In the order of their first rows. */
export function sectionsOf(rows: Row[], groups: Group[], by: Grouping): Section[] {
  const byKey = new Map<string, Section>();
  // This spares making a key for each of many thousand rows.
  const known = new Map<number | string | undefined, Section>();
  for (const row of rows) {
    const place = by === "origin" ? row.origin?.title : row.group;
    let section = known.get(place);
    if (!section) {
      const fresh = by === "origin" ? ofOrigin(row.origin?.title) : ofSource(groups[row.group]);
      section = byKey.get(fresh.key) ?? fresh;
      byKey.set(section.key, section);
      known.set(place, section);
    }
    section.rows.push(row);
  }
  return [...byKey.values()];
}

/** A folder that the user added stays in sight even when it is empty, or it could not be removed. */
export function withAddedFolders(sections: Section[], groups: Group[]): Section[] {
  const added = groups.filter(({ kind }) => kind === "added").map(ofSource);
  return [...sections, ...added.filter(({ key }) => !sections.some((section) => section.key === key))];
}

/** Puts the rows in `first` above all others, each still under its own heading. */
export function rankedSections(first: Row[], rows: Row[], groups: Group[], by: Grouping): Section[] {
  const isFirst = new Set(first);
  const top = sectionsOf(first, groups, by);
  const rest = sectionsOf(
    rows.filter((row) => !isFirst.has(row)),
    groups,
    by,
  );
  // The last of the top sections runs on with its other rows, so that one heading does not follow its own twin.
  const last = top.at(-1);
  const twin = rest.find(({ key }) => key === last?.key);
  if (last && twin) last.rows = last.rows.concat(twin.rows);
  for (const section of top) section.key = `first ${section.key}`;
  return [...top, ...rest.filter((section) => section !== twin)];
}

export function itemsOf(sections: Section[], isFolded: (key: string) => boolean): Item[] {
  const items: Item[] = [];
  for (const { key, title, group, rows } of sections) {
    const folded = isFolded(key);
    items.push({ key, title, group, total: rows.length, folded });
    if (!folded) for (const row of rows) items.push(row);
  }
  return items;
}

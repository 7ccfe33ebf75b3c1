// The skills that the palette finds: those of the list shown, and those that only other agents come across.
import type { Group, Handle, Row } from "../../backend";
import { fold } from "../../state/filter";

export interface Rows {
  rows: Row[];
  groups: Group[];
}

export interface Match {
  id: Handle;
  name: string;
  folder: string | undefined;
  isExact: boolean;
}

const MOST = 20;

/** Each copy of the skills with every typed word in their name: an exact name first, then names that start with the text. */
export function findSkills(sources: Rows[], typed: string): Match[] {
  const query = fold(typed).trim();
  if (query === "") return [];
  const words = query.split(/\s+/);
  const exact: Match[] = [];
  const starting: Match[] = [];
  const others: Match[] = [];
  for (const { rows, groups } of sources) {
    for (const row of rows) {
      const folded = fold(row.name);
      if (!words.every((word) => folded.includes(word))) continue;
      const isExact = folded === query;
      const rank = isExact ? exact : folded.startsWith(query) ? starting : others;
      for (const { id, group } of [row, ...(row.copies ?? [])]) {
        rank.push({ id, name: row.name, folder: groups[group]?.path, isExact });
      }
    }
  }
  return [...exact, ...starting, ...others].slice(0, MOST);
}

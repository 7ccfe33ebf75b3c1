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

/** The skills with every typed word in their name: an exact name first, then names that start with the text. */
export function findSkills(sources: Rows[], typed: string): Match[] {
  const query = fold(typed).trim();
  if (query === "") return [];
  const words = query.split(/\s+/);
  const exact: Match[] = [];
  const starting: Match[] = [];
  const others: Match[] = [];
  for (const { rows, groups } of sources) {
    for (const { id, name, group } of rows) {
      const folded = fold(name);
      if (!words.every((word) => folded.includes(word))) continue;
      const match = { id, name, folder: groups[group]?.path, isExact: folded === query };
      if (match.isExact) exact.push(match);
      else if (folded.startsWith(query)) starting.push(match);
      else others.push(match);
    }
  }
  return [...exact, ...starting, ...others].slice(0, MOST);
}

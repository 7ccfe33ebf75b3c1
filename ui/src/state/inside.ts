// What is known of the inside of skills: what each can do, and the line that a search has found. It comes later than the rows.
import type { Abilities, Ability, Handle, Row } from "../backend";

export type AbilityFilter = Ability | "look";
export type ByHandle<T> = ReadonlyMap<Handle, T>;

/** How long the typing must pause before the skills' files are searched, in milliseconds. */
export const SEARCH_PAUSE = 180;

/** What to look for inside the skills. One letter is in all of them. */
export const wantedInside = (query: string): string | undefined =>
  /^[ -~]?$/.test(query.trim()) ? undefined : query.trim();

export function byHandle<T extends { at: Handle[] }>(all: T[] = []): ByHandle<T> {
  const map = new Map<Handle, T>();
  for (const one of all) for (const handle of one.at) map.set(handle, one);
  return map;
}

/** The first of the row's files for which the map has an entry that counts. */
export function entryOf<T>(row: Row, map: ByHandle<T>, counts: (entry: T) => boolean = () => true): T | undefined {
  const own = map.get(row.id);
  if (own !== undefined && counts(own)) return own;
  return row.copies?.map(({ id }) => map.get(id)).find((entry) => entry !== undefined && counts(entry));
}

export function can(row: Row, all: ByHandle<Abilities>, filter: AbilityFilter): boolean {
  const counts = ({ needsLook, abilities }: Abilities): boolean =>
    filter === "look" ? needsLook : abilities.includes(filter);
  return entryOf(row, all, counts) !== undefined;
}

// Which sets each skill is in.
import type { SetSummary } from "../backend";

/** Leaves the skills of one set, or with `null` those that are in none. */
export interface SetFilter {
  set: string | null;
}
type SetsByName = ReadonlyMap<string, string[]>;

export function setsByName(sets: SetSummary[]): SetsByName {
  const byName = new Map<string, string[]>();
  for (const { name, skills } of sets) {
    for (const skill of skills) byName.set(skill, [...(byName.get(skill) ?? []), name]);
  }
  return byName;
}

export function passes({ set }: SetFilter, sets: string[] | undefined): boolean {
  return set === null ? sets === undefined : sets?.includes(set) === true;
}

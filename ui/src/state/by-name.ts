// What is known of skills by their names. It comes later than the rows.
import type { Abilities, Figures, SetSummary } from "../backend";
import type { ByHandle } from "./inside";

export type FiguresByName = ReadonlyMap<string, Figures>;

export interface ByName {
  readonly sets: SetSummary[];
  readonly figures: FiguresByName;
  readonly abilities: ByHandle<Abilities>;
}

export const NOTHING_KNOWN: ByName = { sets: [], figures: new Map(), abilities: new Map() };

/** A skill may be named `constructor`, which a plain object would mistake for its own. */
export const figuresByName = (figures: Record<string, Figures> = {}): FiguresByName => new Map(Object.entries(figures));

// What is known of skills by their names. It comes later than the rows.
import type { Figures, SetSummary } from "../backend";

export type FiguresByName = ReadonlyMap<string, Figures>;

export interface ByName {
  readonly sets: SetSummary[];
  readonly figures: FiguresByName;
}

export const NOTHING_KNOWN: ByName = { sets: [], figures: new Map() };

/** A skill may be named `constructor`, which a plain object would mistake for its own. */
export const figuresByName = (figures: Record<string, Figures> = {}): FiguresByName => new Map(Object.entries(figures));

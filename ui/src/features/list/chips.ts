import { number } from "../../parts/format";
import { MARKS, type Mark } from "../../parts/status";
import { tally } from "../../state/filter";
import type { List } from "../../state/list.svelte";
import { t } from "../../words";

export interface Chip {
  mark: Mark;
  words: string;
  isOn: boolean;
}

function wordsFor(mark: Mark, total: number): string {
  if (mark === "warning") return t("{total, plural, one {# warning} other {# warnings}}", { total });
  return `${number(total)} ${MARKS[mark].word().toLowerCase()}`;
}

/** One for each mark that the search has found, and for each that is in force. */
export function chipsOf(list: List): Chip[] {
  const totals = tally(list.found);
  return (Object.keys(MARKS) as Mark[])
    .filter((mark) => totals[mark] !== undefined || list.marks.has(mark))
    .map((mark) => ({ mark, words: wordsFor(mark, totals[mark] ?? 0), isOn: list.marks.has(mark) }));
}

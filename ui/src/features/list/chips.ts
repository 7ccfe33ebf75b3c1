import { ABILITIES } from "../../parts/abilities";
import { MARKS, type Mark } from "../../parts/status";
import { tally } from "../../state/filter";
import type { List } from "../../state/list.svelte";
import { t } from "../../words";

export interface Chip {
  mark: Mark;
  words: string;
  isOn: boolean;
  toggle: () => void;
}

function wordsFor(mark: Mark, total: number): string {
  if (mark === "warning") return t("{total, plural, one {# warning} other {# warnings}}", { total });
  return t("{total, number} {verdict}", { total, verdict: MARKS[mark].word().toLowerCase() });
}

/** One for each mark that the search has found, and for each that is in force. */
export function chipsOf(list: List): Chip[] {
  const totals = tally(list.found);
  const statuses = (Object.keys(MARKS) as Mark[])
    .filter((mark) => totals[mark] !== undefined || list.marks.has(mark))
    .map((mark) => ({
      mark,
      words: wordsFor(mark, totals[mark] ?? 0),
      isOn: list.marks.has(mark),
      toggle: () => list.toggleMark(mark),
    }));
  return [...statuses, ...abilityChips(list)];
}

/** One for the skills that need a look, and one for any other ability that the list is filtered by. */
function abilityChips(list: List): Chip[] {
  const filter = list.abilityFilter;
  if (filter && filter !== "look")
    return [{ mark: "hint", words: ABILITIES[filter](), isOn: true, toggle: () => list.filterByAbility(undefined) }];
  const total = list.toLookAt.size === 0 ? 0 : list.found.filter(({ id }) => list.toLookAt.has(id)).length;
  if (total === 0 && !filter) return [];
  const words = t("{total, plural, one {# needs review} other {# need review}}", { total });
  return [
    {
      mark: "warning",
      words,
      isOn: filter === "look",
      toggle: () => list.filterByAbility(filter ? undefined : "look"),
    },
  ];
}

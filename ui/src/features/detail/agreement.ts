// The agents that agree on a skill, gravest first.
import type { Verdict } from "../../backend";
import { GRAVITY, markOf, type Mark } from "../../parts/status";

export interface Agreement {
  mark: Mark;
  /** The warning's own word, in place of the mark's. */
  word?: string;
  /** Missing unless it is the same for all of them. */
  cause?: string;
  verdicts: Verdict[];
}

export function agreements(verdicts: Verdict[]): Agreement[] {
  const byKind = new Map<string, Agreement>();
  for (const verdict of verdicts) {
    // A listed skill has a cause only if its listing is less than whole.
    const message = verdict.status === "listed" ? (verdict.warnings[0] ?? verdict.cause) : verdict.cause;
    const mark = markOf(verdict.status, message?.tag);
    const word = mark === "warning" ? message?.tag : undefined;
    const kind = `${mark} ${word}`;
    const known = byKind.get(kind) ?? { mark, word, cause: message?.text, verdicts: [] };
    if (known.cause !== message?.text) known.cause = undefined;
    known.verdicts.push(verdict);
    byKind.set(kind, known);
  }
  return [...byKind.values()].sort((one, other) => GRAVITY.indexOf(one.mark) - GRAVITY.indexOf(other.mark));
}

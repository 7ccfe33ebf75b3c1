// Whether two runs of a skill's examples can be set side by side, and on which examples.
import type { Example, ExampleResult, TestRun } from "../../backend";

export function resultIn(run: TestRun | null, { query, should_trigger }: Example): ExampleResult | undefined {
  return run?.results.find((result) => result.query === query && result.should_trigger === should_trigger);
}

export type Comparison =
  | { kind: "other-model" }
  | { kind: "alike"; before: ExampleResult[]; after: ExampleResult[]; neighboursChanged: boolean };

/** An empty text is one that was not recorded. */
const differ = (one: string, other: string): boolean => one !== "" && other !== "" && one !== other;

/** Only the present examples count, and only those that had an answer in both runs. */
export function compare(earlier: TestRun, latest: TestRun, examples: Example[]): Comparison {
  const then = earlier.respondent;
  const now = latest.respondent;
  if (earlier.asked !== latest.asked || differ(then.model, now.model) || differ(then.provider, now.provider))
    return { kind: "other-model" };
  const before: ExampleResult[] = [];
  const after: ExampleResult[] = [];
  for (const example of examples) {
    const old = resultIn(earlier, example);
    const current = resultIn(latest, example);
    if (!old || !current || old.outcome === "error" || current.outcome === "error") continue;
    before.push(old);
    after.push(current);
  }
  return { kind: "alike", before, after, neighboursChanged: differ(earlier.neighbours, latest.neighbours) };
}

// The words and counts for what became of examples.
import type { ExampleOutcome, ExampleResult, Respondent, TriggerSettings } from "../../backend";
import type { Mark } from "../../parts/status";
import { t } from "../../words";

export const OUTCOMES: Record<ExampleOutcome, { mark: Mark; word: () => string }> = {
  hit: { mark: "listed", word: () => t("Hit") },
  quiet: { mark: "listed", word: () => t("Correctly not triggered") },
  miss: { mark: "rejected", word: () => t("Miss") },
  "false-fire": { mark: "warning", word: () => t("False trigger") },
  error: { mark: "skipped", word: () => t("No answer") },
};

export function summaryOf(results: ExampleResult[]): string {
  const total = (wanted: ExampleOutcome): number => results.filter(({ outcome }) => outcome === wanted).length;
  return t(
    "Hits: {hits} · correctly not triggered: {quiet} · misses: {misses} · false triggers: {fires} · no answer: {errors}",
    {
      hits: total("hit"),
      quiet: total("quiet"),
      misses: total("miss"),
      fires: total("false-fire"),
      errors: total("error"),
    },
  );
}

/** An example that had no answer counts neither way. */
export function scoreOf(results: ExampleResult[]): string {
  const answered = results.filter(({ outcome }) => outcome !== "error");
  return t("{passed} of {total}", { passed: answered.filter(({ passed }) => passed).length, total: answered.length });
}

/** How often the skill was picked, who took a miss, and why runs had no answer. */
export function detailsOf({ skill, outcome, picked, taken_by, errors, causes }: ExampleResult): string {
  const parts = [];
  const times = picked.filter((name) => name === skill).length;
  if (picked.length > 0) parts.push(t("picked in {times} of {total}", { times, total: picked.length }));
  if (outcome === "miss")
    parts.push(taken_by ? t("{name} was picked instead", { name: taken_by }) : t("no skill was picked"));
  if (errors > 0) parts.push(t("{errors} without an answer: {causes}", { errors, causes: causes.join(" ") }));
  return parts.join(" · ");
}

export const respondentOf = ({ model, provider }: Respondent): string =>
  model && provider ? `${model} (${provider})` : model;

export function whatIsSent({ ask, endpoint, model }: TriggerSettings, agent: string): string {
  if (ask === "agent") return t("This runs {agent} with your own account. It can read, and change nothing.", { agent });
  return t("The skills' names, descriptions and folders, and the request, go to {model} at {host}.", {
    model,
    host: /\/\/(?:[^/]*@)?([^/?#]*)/.exec(endpoint)?.[1] ?? endpoint,
  });
}

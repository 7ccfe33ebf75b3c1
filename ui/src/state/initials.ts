// The two letters that stand for each agent in a row.
import type { AgentId, AgentSummary } from "../backend";

/** No two are alike. An agent that comes later keeps its first letter, and takes the first later one that is free. */
export function initialsOf(agents: Pick<AgentSummary, "id" | "name" | "initials">[]): ReadonlyMap<AgentId, string> {
  const taken = new Set(agents.map(({ initials }) => initials));
  const all = new Map<AgentId, string>();
  for (const [index, { id, name, initials }] of agents.entries()) {
    const [first = "", ...rest] = name.replace(/\s/g, "");
    const free = rest.map((letter) => first + letter).find((pair) => !taken.has(pair));
    const chosen = initials ?? free ?? `${first}${index + 1}`;
    taken.add(chosen);
    all.set(id, chosen);
  }
  return all;
}

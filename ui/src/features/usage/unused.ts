// The listed skills that no log shows being loaded, and what doing without them would save.
import type { AgentId, Handle, SkillUsage } from "../../backend";

/** The unused copies of one name. */
export interface Unused {
  name: string;
  files: Handle[];
  paths: string[];
  tokens: Partial<Record<AgentId, number>>;
}

export function unusedOf(skills: SkillUsage[]): Unused[] {
  const byName = new Map<string, Unused>();
  const isListed = (tokens: Unused["tokens"]): boolean => Object.keys(tokens).length > 0;
  for (const { id, name, path, tokens } of skills.filter(({ uses, tokens }) => uses === 0 && isListed(tokens))) {
    const unused = byName.get(name) ?? { name, files: [], paths: [], tokens: {} };
    unused.files.push(id);
    unused.paths.push(path);
    for (const [agent, cost] of Object.entries(tokens)) unused.tokens[agent] = (unused.tokens[agent] ?? 0) + cost;
    byName.set(name, unused);
  }
  return [...byName.values()];
}

/** Each agent has a prompt of its own, so a saving is never summed over agents. */
export const savingIn = (agent: AgentId, skills: Unused[]): number =>
  skills.reduce((sum, { tokens }) => sum + (tokens[agent] ?? 0), 0);

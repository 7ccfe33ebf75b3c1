// Sorts the other projects of a preview by how they fare beside the one that is shown.
import type { AgentChange, AgentId } from "../../backend";

export interface ProjectGroup {
  /** As people read them. */
  projects: string[];
  changes: AgentChange[];
  /** The agents that change in the project that is shown, and not in these. */
  unchanged?: AgentId[];
  /** Those that fare as they do there, and are not among `changes`. */
  asHere?: AgentId[];
}

export interface Elsewhere {
  /** The projects in which every agent gains and loses what it does here. */
  alike: ProjectGroup[];
  /** Projects with the very same rows share a group. */
  unlike: ProjectGroup[];
}

export const strainsBudget = ({ before, after }: AgentChange): boolean =>
  (after.budget_share ?? 0) > Math.max(100, before.budget_share ?? 0);

const isOver = (share: number | null): boolean => (share ?? 0) > 100;

/** In points of a budget. Two shifts that differ by no more are the same. */
const ROUNDING = 2;
const shift = (change: AgentChange | undefined): number =>
  (change?.after.budget_share ?? 0) - (change?.before.budget_share ?? 0);

/** What happens to an agent, without the figures that it starts from. */
function course(change: AgentChange | undefined): string {
  if (!change) return JSON.stringify([[], [], [], 0, false]);
  const { lost, gained, replaced, before, after } = change;
  const goesOver = !isOver(before.budget_share) && isOver(after.budget_share);
  return JSON.stringify([lost, gained, replaced, after.listed - before.listed, goesOver]);
}

/** The agents that fare otherwise in one project than in another. */
function differing(here: AgentChange[], there: AgentChange[]): AgentId[] {
  return [...new Set([...here, ...there].map(({ agent }) => agent))].filter((id) => {
    const [one, other] = [here, there].map((changes) => changes.find(({ agent }) => agent === id));
    return course(one) !== course(other) || Math.abs(shift(one) - shift(other)) > ROUNDING;
  });
}

export function elsewhere(changes: AgentChange[]): Elsewhere {
  const byProject = new Map<string, AgentChange[]>();
  for (const change of changes.filter(({ is_shown }) => !is_shown))
    byProject.set(change.project_path, [...(byProject.get(change.project_path) ?? []), change]);
  const groups = new Map<string, ProjectGroup>();
  for (const [project, own] of byProject) {
    const key = JSON.stringify(own.map((change) => ({ ...change, project: "", project_path: "" })));
    groups.set(key, { projects: [...(groups.get(key)?.projects ?? []), project], changes: own });
  }
  const here = changes.filter(({ is_shown }) => is_shown);
  const sorted: Elsewhere = { alike: [], unlike: [] };
  for (const group of groups.values()) {
    const agents = differing(here, group.changes);
    const changes = group.changes.filter(({ agent }) => agents.includes(agent));
    const unchanged = agents.filter((id) => !changes.some(({ agent }) => agent === id));
    const asHere = group.changes.map(({ agent }) => agent).filter((id) => !agents.includes(id));
    if (agents.length === 0) sorted.alike.push(group);
    else sorted.unlike.push({ ...group, changes, unchanged, asHere });
  }
  return sorted;
}

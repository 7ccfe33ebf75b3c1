// Sorts the other projects of a preview by how they fare beside the one that is shown.
import type { AgentChange, AgentId } from "../../backend";

export interface ProjectGroup {
  /** As people read them. */
  projects: string[];
  changes: AgentChange[];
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

/** What happens to the agents, without the figures that they start from. */
function course(changes: AgentChange[]): string {
  const of = (change: AgentChange): [AgentId, ...unknown[]] => {
    const { agent, lost, gained, replaced, before, after } = change;
    const goesOver = !isOver(before.budget_share) && isOver(after.budget_share);
    return [agent, lost, gained, replaced, after.listed - before.listed, goesOver];
  };
  const matters = ({ lost, gained, replaced, before, after }: AgentChange): boolean =>
    lost.length + gained.length + replaced.length > 0 ||
    before.listed !== after.listed ||
    isOver(before.budget_share) !== isOver(after.budget_share);
  return JSON.stringify(changes.filter(matters).map(of));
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
  const shiftsAsHere = (change: AgentChange): boolean =>
    Math.abs(shift(change) - shift(here.find(({ agent }) => agent === change.agent))) <= ROUNDING;
  const isAlike = (group: ProjectGroup): boolean =>
    course(group.changes) === course(here) && group.changes.every(shiftsAsHere);
  const all = [...groups.values()];
  return { alike: all.filter(isAlike), unlike: all.filter((group) => !isAlike(group)) };
}

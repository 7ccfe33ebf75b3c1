// What a row says of its agents, and what a click on one agent's mark does.
import { ask, type AgentId, type AgentSummary, type Cell, type Intent, type Row } from "../../backend";
import { GRAVITY, markOf, MARKS, type Mark } from "../../parts/status";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { atOnce, scopeOf, share, switchInAgents, switchTo } from "../changes/actions";

/** The one verdict that the row names in words. Some agents' being without the skill is left to their marks. */
export function gravest({ cells }: Row): { mark: Mark; word?: string } | undefined {
  const seen = cells.flatMap((cell) => (cell ? [{ mark: markOf(cell.status, cell.warning), word: cell.warning }] : []));
  const [first] = seen.sort((one, other) => GRAVITY.indexOf(one.mark) - GRAVITY.indexOf(other.mark));
  if (!first || first.mark === "listed") return undefined;
  const isLoaded = cells.some((cell) => cell?.status === "listed");
  if (isLoaded && (first.mark === "disabled" || first.mark === "skipped")) return undefined;
  if (first.mark === "warning" && cells.some((cell) => cell?.status === "hidden"))
    return { mark: "warning", word: t("Partly hidden") };
  return first.mark === "warning" ? first : { mark: first.mark };
}

export function labelOf(agent: AgentSummary, cell: Cell | null): string {
  const mark = markOf(cell?.status, cell?.warning);
  const values = { agent: agent.name, status: mark === "warning" ? cell?.warning : MARKS[mark].word() };
  if (mark === "unseen") return t("{agent}: {status}. Click to share it.", values);
  if (cell?.switch === true) return t("{agent}: {status}. Click to switch it on.", values);
  if (cell?.switch === false) return t("{agent}: {status}. Click to switch it off.", values);
  return t("{agent}: {status}. Click for details.", values);
}

/** Switches or shares where the verdict is plain, and otherwise opens the card that explains it. */
export function onMark(workspace: Workspace, row: Row, agent: AgentId, anchor: HTMLElement): Promise<void> {
  const { list } = workspace;
  const copies = list.agent === null ? "every-one-of-its-name" : "the-one-given";
  const cell = row.cells[list.agent === null ? workspace.agents.findIndex(({ id }) => id === agent) : 0];
  return workspace.once(`mark ${agent} ${row.id}`, async () => {
    const detail = await workspace.app.attempt(ask({ ask: "detail", skill: row.id, copies }));
    const verdict = detail?.verdicts.find((verdict) => verdict.agent === agent);
    if (!detail || !verdict) return;
    const skills = [verdict.skill];
    const scope = scopeOf(detail);
    const on = cell?.switch;
    if (!cell && verdict.actions.includes("share")) {
      const intent: Intent = { do: "share", skills, agents: [agent], scope, copy: false };
      await atOnce(workspace, intent, agent, () => share(workspace, skills, agent, scope));
    } else if (on === undefined) {
      list.card = { skill: row.id, agent, anchor };
    } else if (row.copies) {
      // Switching all copies would undo a choice among them.
      switchInAgents(workspace, on, skills, [agent]);
    } else {
      const intent: Intent = { do: "switch", skills, copies, agents: [agent], on, scope };
      await atOnce(workspace, intent, agent, () => switchTo(workspace, on, skills, agent));
    }
  });
}

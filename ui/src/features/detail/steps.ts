// The one button on a line of agents that agree.
import type { Action, Detail, Verdict } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { fit, scopeOf, shareWithAgents, switchInAgents, switchTo } from "../changes/actions";
import { switchOffMeaning } from "../changes/meanings";
import { offers } from "../changes/offers";
import type { Agreement } from "./agreement";

/** These change the skill itself, and so serve all agents at once. */
const ON_THE_SKILL: Action[] = ["fix", "edit", "rename", "hide", "trash", "move"];

/** In one agent's list it is for that agent, and otherwise for all that have a switch. */
function switchOff(workspace: Workspace, detail: Detail, listing: Verdict[]): MenuItem | undefined {
  const own = listing.find(({ agent }) => agent === workspace.agent);
  const agents = listing.filter(({ actions }) => actions.includes("switch-off")).map(({ agent }) => agent);
  const meaning = switchOffMeaning();
  if (own && agents.includes(own.agent))
    return { label: t("Switch off…"), meaning, run: () => switchTo(workspace, false, [own.skill], own.agent) };
  if (workspace.agent === null && agents.length > 0)
    return { label: t("Switch off…"), meaning, run: () => switchInAgents(workspace, false, [detail.id], agents) };
  const withPlugin = workspace.agent === null ? listing[0] : own;
  return withPlugin && offers(workspace, detail, withPlugin).find(({ action }) => action === "switch-plugin-off");
}

export function stepFor(workspace: Workspace, detail: Detail, { mark, verdicts }: Agreement): MenuItem | undefined {
  const [first] = verdicts;
  if (!first) return undefined;
  if (mark === "listed") return switchOff(workspace, detail, verdicts);
  const isCutShort =
    first.cause?.code === "no-room" || first.cause?.code === "shortened" || first.cause?.code === "left-out";
  const budget = workspace.summary(first.agent)?.budget;
  if (isCutShort && budget && budget.needed > budget.limit)
    return { label: t("Fit to budget…"), run: () => fit(workspace, first.agent) };

  const [offer] = offers(workspace, detail, first);
  // The switch above the line unhides, and switching off is no cure for a warning unless the user wants it hidden.
  if (!offer || offer.action === "unhide") return undefined;
  if (offer.action === "switch-off" && !detail.page?.hidden) return undefined;
  const agents = verdicts.filter(({ actions }) => actions.includes(offer.action)).map(({ agent }) => agent);
  const skills = [first.skill];
  switch (offer.action) {
    case "share":
      return { label: t("Share…"), run: () => shareWithAgents(workspace, skills, agents, scopeOf(detail)) };
    case "switch-on":
      return { label: t("Switch on…"), run: () => switchInAgents(workspace, true, skills, agents) };
    case "switch-off":
      return { label: t("Switch off…"), run: () => switchInAgents(workspace, false, skills, agents) };
    default:
      return verdicts.length === 1 || ON_THE_SKILL.includes(offer.action) ? offer : undefined;
  }
}

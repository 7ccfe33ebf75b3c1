// The one button on a line of agents that agree.
import type { Action, Detail } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { fit, shareWithAgents, switchInAgents } from "../changes/actions";
import { offers } from "../changes/offers";
import type { Agreement } from "./agreement";

/** These change the skill itself, and so serve all agents at once. */
const ON_THE_SKILL: Action[] = ["fix", "edit", "rename", "hide", "trash", "move"];

export function stepFor(workspace: Workspace, detail: Detail, { mark, verdicts }: Agreement): MenuItem | undefined {
  const [first] = verdicts;
  if (!first || mark === "listed") return undefined;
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
      return { label: t("Share…"), run: () => shareWithAgents(workspace, skills, agents) };
    case "switch-on":
      return { label: t("Switch on…"), run: () => switchInAgents(workspace, true, skills, agents) };
    case "switch-off":
      return { label: t("Switch off…"), run: () => switchInAgents(workspace, false, skills, agents) };
    default:
      return verdicts.length === 1 || ON_THE_SKILL.includes(offer.action) ? offer : undefined;
  }
}

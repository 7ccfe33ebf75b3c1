// The buttons for what would change one agent's verdict on a skill.
import { ask, type Action, type Detail, type Verdict } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import {
  duplicate,
  edit,
  fix,
  hide,
  move,
  perform,
  prefer,
  rename,
  scopeOf,
  share,
  switchPlugin,
  switchTo,
  trash,
  trust,
} from "./actions";
import { hideMeaning, switchOffMeaning } from "./meanings";

export interface Offer extends MenuItem {
  action: Action;
}

export function offers(workspace: Workspace, detail: Detail, verdict: Verdict): Offer[] {
  const { agent } = verdict;
  const skills = [verdict.skill];
  // For all agents, an agent's verdict may be on another copy than the one that is open.
  const onItsCopy = (action: (copy: Detail) => unknown) => async (): Promise<void> => {
    const copy =
      verdict.skill === detail.id
        ? detail
        : await workspace.app.attempt(ask({ ask: "detail", skill: verdict.skill, copies: null }));
    if (copy) action(copy);
  };
  const who = workspace.nameOf(agent);
  const collides = verdict.namesakes.length > 0;
  const plugin = verdict.plugin ?? "";
  const all: Record<Action, [string, () => unknown]> = {
    "switch-off": [t("Switch off in {agent}", { agent: who }), () => switchTo(workspace, false, skills, agent)],
    "switch-on": [t("Switch on in {agent}", { agent: who }), () => switchTo(workspace, true, skills, agent)],
    "keep-on": [
      t("Keep it on in this project"),
      () => perform(workspace, { do: "keep-on", skill: detail.name, kept: true, project: null }),
    ],
    "switch-plugin-off": [t("Switch off the plugin"), () => switchPlugin(workspace, false, plugin, agent)],
    "switch-plugin-on": [t("Switch on the plugin"), () => switchPlugin(workspace, true, plugin, agent)],
    hide: [
      detail.page?.hidden ? t("Hide from {agent} too", { agent: who }) : t("Fix the hide flag"),
      () => hide(workspace, skills, true),
    ],
    unhide: [t("Unhide"), () => hide(workspace, skills, false)],
    share: [
      t("Share with {agent}", { agent: who }),
      () => share(workspace, skills, agent, verdict.status === null ? scopeOf(detail) : null),
    ],
    prefer: [t("Use this copy"), () => prefer(workspace, verdict.skill, agent)],
    rename: [collides ? t("Keep both, rename this") : t("Rename"), onItsCopy((copy) => rename(workspace, copy, true))],
    "copy-and-rename": [t("Copy and rename"), onItsCopy((copy) => duplicate(workspace, copy, false, agent))],
    fix: [t("Fix it"), () => fix(workspace, skills, null)],
    edit: [t("Edit"), onItsCopy((copy) => edit(workspace, copy))],
    trust: [t("Trust the project"), () => trust(workspace, agent)],
    move: [t("Move to another folder…"), onItsCopy((copy) => move(workspace, copy))],
    trash: [t("Move this copy to the trash"), () => trash(workspace, skills)],
  };
  const meanings: Partial<Record<Action, string>> = { hide: hideMeaning(), "switch-off": switchOffMeaning() };
  return verdict.actions.map((action) => {
    const [label, run] = all[action];
    return { action, label, meaning: meanings[action], run };
  });
}

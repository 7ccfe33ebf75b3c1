// The buttons for what would change one agent's verdict on a skill.
import type { Action, Detail, Verdict } from "../../backend";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { duplicate, edit, fix, hide, prefer, rename, share, switchTo, trash, trust } from "./actions";

export interface Offer {
  action: Action;
  label: string;
  run: () => unknown;
}

export function offers(workspace: Workspace, detail: Detail, verdict: Verdict): Offer[] {
  const { agent } = verdict;
  const skills = [detail.id];
  const who = workspace.nameOf(agent);
  const collides = verdict.namesakes.length > 0;
  const all: Record<Action, [string, () => unknown]> = {
    "switch-off": [t("Switch off"), () => switchTo(workspace, false, skills, agent)],
    "switch-on": [t("Switch on"), () => switchTo(workspace, true, skills, agent)],
    hide: [
      detail.page?.hidden ? t("Hide from {agent} too", { agent: who }) : t("Hide it properly"),
      () => hide(workspace, skills, true),
    ],
    unhide: [t("Unhide"), () => hide(workspace, skills, false)],
    share: [t("Share with {agent}", { agent: who }), () => share(workspace, skills, agent)],
    prefer: [t("Use this copy"), () => prefer(workspace, detail.id, agent)],
    rename: [collides ? t("Keep both, rename this") : t("Rename"), () => rename(workspace, detail, true)],
    "copy-and-rename": [t("Copy and rename"), () => duplicate(workspace, detail, false, agent)],
    fix: [t("Fix it"), () => fix(workspace, skills, null)],
    edit: [t("Edit"), () => edit(workspace, detail)],
    trust: [t("Trust the project"), () => trust(workspace, agent)],
    trash: [t("Move this to the trash"), () => trash(workspace, skills)],
  };
  return verdict.actions.map((action) => ({ action, label: all[action][0], run: all[action][1] }));
}

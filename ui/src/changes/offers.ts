// The buttons for what would change one agent's verdict on a skill.
import { app } from "../app/state.svelte";
import type { Action, Detail, Verdict } from "../backend";
import { t } from "../words";
import { duplicate, edit, fix, hide, prefer, rename, share, switchTo, trash, trust } from "./actions";

export interface Offer {
  action: Action;
  label: string;
  run: () => unknown;
}

export function offers(detail: Detail, verdict: Verdict): Offer[] {
  const { agent } = verdict;
  const [skills, who, collides] = [[detail.id], app.nameOf(agent), verdict.namesakes.length > 0];
  const all: Record<Action, [string, () => unknown]> = {
    "switch-off": [t("Switch off"), () => switchTo(false, skills, agent)],
    "switch-on": [t("Switch on"), () => switchTo(true, skills, agent)],
    hide: [
      detail.page?.hidden ? t("Hide from {agent} too", { agent: who }) : t("Hide it properly"),
      () => hide(skills, true),
    ],
    unhide: [t("Unhide"), () => hide(skills, false)],
    share: [t("Share with {agent}", { agent: who }), () => share(skills, agent)],
    prefer: [t("Use this copy"), () => prefer(detail.id, agent)],
    rename: [collides ? t("Keep both, rename this") : t("Rename"), () => rename(detail, true)],
    "copy-and-rename": [t("Copy and rename"), () => duplicate(detail, false, agent)],
    fix: [t("Fix it"), () => fix(skills, null)],
    edit: [t("Edit"), () => edit(detail)],
    trust: [t("Trust the project"), () => trust(agent)],
    trash: [t("Move this to the trash"), () => trash(skills)],
  };
  return verdict.actions.map((action) => ({ action, label: all[action][0], run: all[action][1] }));
}

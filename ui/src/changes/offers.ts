// The buttons for what would change one agent's verdict on a skill.
import { app } from "../app/state.svelte";
import type { Action, Detail, Verdict } from "../backend";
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
    "switch-off": ["Switch off", () => switchTo(false, skills, agent)],
    "switch-on": ["Switch on", () => switchTo(true, skills, agent)],
    hide: [detail.page?.hidden ? `Hide from ${who} too` : "Hide it properly", () => hide(skills, true)],
    unhide: ["Unhide", () => hide(skills, false)],
    share: [`Share with ${who}`, () => share(skills, agent)],
    prefer: ["Use this copy", () => prefer(detail.id, agent)],
    rename: [collides ? "Keep both, rename this" : "Rename", () => rename(detail, true)],
    "copy-and-rename": ["Copy and rename", () => duplicate(detail, false, agent)],
    fix: ["Fix it", () => fix(skills, null)],
    edit: ["Edit", () => edit(detail)],
    trust: ["Trust the project", () => trust(agent)],
    trash: ["Move this to the trash", () => trash(skills)],
  };
  return verdict.actions.map((action) => ({ action, label: all[action][0], run: all[action][1] }));
}

// What the buttons for sets do.
import type { Handle, SetChange, SetSummary } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { confirm, perform } from "../changes/actions";

export const changeSet = (workspace: Workspace, set: string, change: SetChange): Promise<boolean> =>
  perform(workspace, { do: "change-set", set, change });

/** The sets that there are, and then a new one. */
export function addToSetMenu(workspace: Workspace, skills: Handle[], except: string[] = []): MenuItem[][] {
  const known = workspace.sets
    .filter(({ name }) => !except.includes(name))
    .map(({ name }) => ({ label: name, run: () => changeSet(workspace, name, { add: skills }) }));
  return [known, [{ label: t("New set…"), run: () => (workspace.app.dialog = { kind: "new-set", skills }) }]];
}

/** Moves the set's skills out of the folders that agents always read, or back. */
export function shelve(workspace: Workspace, { name }: SetSummary, shelved: boolean): void {
  workspace.app.dialog = {
    kind: "confirm",
    title: shelved ? t("Load {name} only in its projects", { name }) : t("Load {name} everywhere again", { name }),
    confirm: t("Move its skills"),
    intent: { do: "shelve", set: name, shelved },
  };
}

/** Where that changes a project or moves skills, it is previewed first. */
export function removeSet(workspace: Workspace, { name, projects, shelved, always_on }: SetSummary): void {
  const intent = { do: "change-set", set: name, change: "delete" } as const;
  if (projects.length === 0 && shelved === 0 && !always_on) void perform(workspace, intent);
  else confirm(workspace, t("Remove the set {name}", { name }), t("Remove the set"), intent);
}

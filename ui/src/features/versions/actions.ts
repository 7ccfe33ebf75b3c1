// What the buttons about versions do.
import { ask, type ChangedSkill, type WantedVersion } from "../../backend";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { confirm } from "../changes/actions";

/** `what` names the skills, or the one file. */
export function restore(workspace: Workspace, what: string, wanted: WantedVersion[]): void {
  confirm(workspace, t("Restore {what}?", { what }), t("Restore"), { do: "restore-versions", wanted });
}

export async function markAsSeen(workspace: Workspace, changes: ChangedSkill[]): Promise<void> {
  const shown = changes.map(({ skill, event }) => ({ skill, event }));
  await workspace.app.attempt(ask({ ask: "markAsSeen", shown }));
  await workspace.refresh();
}

/** Without a skill, it forgets those of every skill. */
export function forget(workspace: Workspace, of?: { skill: number; name: string; isGone: boolean }): void {
  const { app } = workspace;
  async function run(): Promise<void> {
    const remarks = await app.attempt(ask({ ask: "forget", skill: of?.skill ?? null }));
    if (!remarks) return;
    app.tell([t("The versions are erased."), ...remarks]);
    await workspace.refresh();
  }
  const ofOne = of?.isGone
    ? t("They are erased permanently, with the history's copies of its files. The skill cannot be restored from them.")
    : t(
        "They are erased permanently, with the history's copies of its files, so your changes to it can no longer be undone. Its current files become its first version: if they hold a key, remove that first.",
      );
  app.dialog = {
    kind: "warn",
    title: of ? t("Erase the versions of {name}?", { name: of.name }) : t("Erase all versions?"),
    text: of
      ? ofOne
      : t("They are erased permanently, including those of skills that are gone. Undo and the trash are not affected."),
    confirm: t("Erase them"),
    run,
  };
}

// The actions on skills, in groups, for the pane's menu, the context menu and the palette.
import { openInEditor, reveal, type Detail, type Handle } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { duplicate, edit, hide, move, perform, rename, stopSharing, trash } from "./actions";
import { hideMeaning } from "./meanings";
import { offers } from "./offers";

const hideItem = (workspace: Workspace, skills: Handle[]): MenuItem => ({
  label: t("Hide from the model"),
  meaning: hideMeaning(),
  run: () => hide(workspace, skills, true),
});
export const unhideItem = (workspace: Workspace, skills: Handle[]): MenuItem => ({
  label: t("Unhide"),
  run: () => hide(workspace, skills, false),
});
export const exportAs = (workspace: Workspace, skills: Handle[], name: string): MenuItem => ({
  label: t("Export as a zip…"),
  run: () => (workspace.app.dialog = { kind: "export", skills, name }),
});

/** Those that have no button of their own in the pane. */
export function moreActions(workspace: Workspace, detail: Detail): MenuItem[][] {
  const { id, page, readOnly } = detail;
  const outside: MenuItem[] = [];
  if (page && !readOnly)
    outside.push({ label: t("Open in your editor"), run: () => workspace.app.attempt(openInEditor(id)) });
  outside.push({ label: t("Reveal in its folder"), run: () => workspace.app.attempt(reveal(id)) });

  const elsewhere: MenuItem[] = [];
  if (page) {
    elsewhere.push({ label: t("Duplicate…"), run: () => duplicate(workspace, detail, detail.owner !== null) });
    if (!readOnly) elsewhere.push({ label: t("Move to another folder…"), run: () => move(workspace, detail) });
    elsewhere.push({
      label: t("Save as a template"),
      run: () => perform(workspace, { do: "save-template", skill: id }),
    });
    if (detail.origin !== null && detail.owner === null)
      elsewhere.push({ label: t("Check for updates"), run: () => workspace.fetching.checkUpdates([id]) });
    if (!readOnly && detail.owner === null)
      elsewhere.push({
        label: t("Set its source…"),
        run: () => (workspace.app.dialog = { kind: "source", skill: id, name: detail.name, source: "" }),
      });
    elsewhere.push({
      label: t("Add to a repository…"),
      run: () => (workspace.app.dialog = { kind: "publish", skill: id, name: detail.name }),
    });
    elsewhere.push(exportAs(workspace, [id], detail.name));
  }
  const links = detail.verdicts.flatMap(({ agent, link }) =>
    link === null
      ? []
      : [
          {
            label: t("Stop sharing with {agent}…", { agent: workspace.nameOf(agent) }),
            run: () => stopSharing(workspace, link, agent),
          },
        ],
  );
  return [outside, elsewhere, [...links, trashItem(workspace, [id])]];
}

export function skillActions(workspace: Workspace, detail: Detail): MenuItem[][] {
  const { id, page, readOnly, verdicts } = detail;
  const own: MenuItem[] = [];
  if (page) own.push({ label: readOnly ? t("Copy and edit") : t("Edit"), run: () => edit(workspace, detail) });
  if (page && !readOnly) {
    own.push({ label: t("Rename"), run: () => rename(workspace, detail) });
    const files = workspace.list.withCopies([id]);
    own.push(page.hidden ? unhideItem(workspace, files) : hideItem(workspace, files));
  }
  const forAgent = verdicts
    .filter(({ agent }) => agent === workspace.agent)
    .flatMap((verdict) => offers(workspace, detail, verdict))
    .filter(({ action }) => !["edit", "rename", "unhide", "trash"].includes(action));
  return [own, forAgent, ...moreActions(workspace, detail)];
}

export const trashItem = (workspace: Workspace, skills: Handle[]): MenuItem => ({
  label: t("Move to the trash…"),
  run: () => trash(workspace, skills),
});

export function bulkActions(workspace: Workspace, skills: Handle[]): MenuItem[] {
  const files = workspace.list.withCopies(skills);
  return [
    hideItem(workspace, files),
    unhideItem(workspace, files),
    exportAs(workspace, skills, "skills"),
    trashItem(workspace, files),
  ];
}

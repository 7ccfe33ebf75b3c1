// The actions on skills, in groups, for the pane's menu, the context menu and the palette.
import { openInEditor, reveal, type Detail, type Handle } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { duplicate, edit, hide, move, perform, rename, trash } from "./actions";
import { offers } from "./offers";

const exportAs = (workspace: Workspace, skills: Handle[], name: string): MenuItem => ({
  label: t("Export as a zip…"),
  run: () => (workspace.app.dialog = { kind: "export", skills, name }),
});
const onlyIf = (condition: unknown, ...items: MenuItem[]): MenuItem[] => (condition ? items : []);

/** Those that have no button of their own in the pane. */
export function moreActions(workspace: Workspace, detail: Detail): MenuItem[][] {
  const { id, page, readOnly } = detail;
  return [
    [
      ...onlyIf(page && !readOnly, {
        label: t("Open in your editor"),
        run: () => workspace.app.attempt(openInEditor(id)),
      }),
      { label: t("Reveal in its folder"), run: () => workspace.app.attempt(reveal(id)) },
    ],
    onlyIf(
      page,
      { label: t("Duplicate…"), run: () => duplicate(workspace, detail, detail.owner !== null) },
      ...onlyIf(!readOnly, { label: t("Move to another folder…"), run: () => move(workspace, detail) }),
      { label: t("Save as a template"), run: () => perform(workspace, { do: "save-template", skill: id }) },
      exportAs(workspace, [id], detail.name),
    ),
    [{ label: t("Move to the trash…"), run: () => trash(workspace, [id]) }],
  ];
}

export function skillActions(workspace: Workspace, detail: Detail): MenuItem[][] {
  const { id, page, readOnly, verdicts } = detail;
  const forAgent = verdicts
    .filter(({ agent }) => agent === workspace.agent)
    .flatMap((verdict) => offers(workspace, detail, verdict));
  return [
    [
      ...onlyIf(page, { label: readOnly ? t("Copy and edit") : t("Edit"), run: () => edit(workspace, detail) }),
      ...onlyIf(
        page && !readOnly,
        { label: t("Rename"), run: () => rename(workspace, detail) },
        {
          label: page?.hidden ? t("Unhide") : t("Hide from the model"),
          run: () => hide(workspace, [id], !page?.hidden),
        },
      ),
    ],
    forAgent.filter(({ action }) => !["edit", "rename", "unhide", "trash"].includes(action)),
    ...moreActions(workspace, detail),
  ];
}

export const bulkActions = (workspace: Workspace, skills: Handle[]): MenuItem[] => [
  { label: t("Hide from the model"), run: () => hide(workspace, skills, true) },
  { label: t("Unhide"), run: () => hide(workspace, skills, false) },
  exportAs(workspace, skills, "skills"),
  { label: t("Move to the trash"), run: () => trash(workspace, skills) },
];

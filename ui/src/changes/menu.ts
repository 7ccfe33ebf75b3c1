// The actions on skills, in groups, for the pane's menu, the context menu and the palette.
import { app } from "../app/state.svelte";
import { openInEditor, reveal, type Detail, type Handle } from "../backend";
import type { MenuItem } from "../parts/Menu.svelte";
import { t } from "../words";
import { duplicate, edit, hide, move, perform, rename, trash } from "./actions";
import { offers } from "./offers";

const exportAs = (skills: Handle[], name: string): MenuItem => ({
  label: t("Export as a zip…"),
  run: () => (app.dialog = { kind: "export", skills, name }),
});
const onlyIf = (condition: unknown, ...items: MenuItem[]): MenuItem[] => (condition ? items : []);

/** Those that have no button of their own in the pane. */
export function moreActions(detail: Detail): MenuItem[][] {
  const { id, page, readOnly } = detail;
  return [
    [
      ...onlyIf(page && !readOnly, { label: t("Open in your editor"), run: () => app.attempt(openInEditor(id)) }),
      { label: t("Reveal in its folder"), run: () => app.attempt(reveal(id)) },
    ],
    onlyIf(
      page,
      { label: t("Duplicate…"), run: () => duplicate(detail, detail.owner !== null) },
      ...onlyIf(!readOnly, { label: t("Move to another folder…"), run: () => move(detail) }),
      { label: t("Save as a template"), run: () => perform({ do: "save-template", skill: id }) },
      exportAs([id], detail.name),
    ),
    [{ label: t("Move to the trash…"), run: () => trash([id]) }],
  ];
}

export function skillActions(detail: Detail): MenuItem[][] {
  const { id, page, readOnly, verdicts } = detail;
  const forAgent = verdicts.filter(({ agent }) => agent === app.agent).flatMap((verdict) => offers(detail, verdict));
  return [
    [
      ...onlyIf(page, { label: readOnly ? t("Copy and edit") : t("Edit"), run: () => edit(detail) }),
      ...onlyIf(
        page && !readOnly,
        { label: t("Rename"), run: () => rename(detail) },
        { label: page?.hidden ? t("Unhide") : t("Hide from the model"), run: () => hide([id], !page?.hidden) },
      ),
    ],
    forAgent.filter(({ action }) => !["edit", "rename", "unhide", "trash"].includes(action)),
    ...moreActions(detail),
  ];
}

export const bulkActions = (skills: Handle[]): MenuItem[] => [
  { label: t("Hide from the model"), run: () => hide(skills, true) },
  { label: t("Unhide"), run: () => hide(skills, false) },
  exportAs(skills, "skills"),
  { label: t("Move to the trash"), run: () => trash(skills) },
];

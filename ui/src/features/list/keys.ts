// The keys in the list and the table. They act on the row under the cursor.
import { ask, type Detail, type Row } from "../../backend";
import { chordOf } from "../../parts/keyboard";
import { isRow, type Heading } from "../../state/items";
import type { List } from "../../state/list.svelte";
import type { Workspace } from "../../state/workspace.svelte";
import { edit, hide, rename, trash } from "../changes/actions";

const PAGE = 12;
const STEPS: Partial<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE,
  PageUp: -PAGE,
  Home: -Infinity,
  End: Infinity,
};

type Action = () => unknown;

function move(list: List, step: number, isRange: boolean): void {
  const isFirstStep = list.index < 0 && Math.abs(step) === 1;
  const wanted = Math.max(0, Math.min(list.items.length - 1, list.index + step));
  const next = isFirstStep ? list.items.find(isRow) : list.items[wanted];
  if (!next) return;
  if (isRange) list.extendTo(next);
  else list.moveTo(next);
  list.jumps++;
}

function moveToHeading(list: List): void {
  const heading = list.items
    .slice(0, list.index)
    .reverse()
    .find((item) => !isRow(item));
  if (heading) list.moveTo(heading);
  list.jumps++;
}

function openMenu(list: List): void {
  const at = document.querySelector("#rows .cursor")?.getBoundingClientRect() ?? new DOMRect();
  list.menu = { skills: list.targets, at };
}

/** A skill that has no file to read cannot be edited or renamed. */
async function withFile(workspace: Workspace, row: Row, act: (detail: Detail) => unknown): Promise<void> {
  const detail = await workspace.app.attempt(ask({ ask: "detail", skill: row.id, copies: null }));
  if (detail?.page) act(detail);
}

/** It goes by the skill under the cursor. If that has no file, the others are hidden. */
async function toggleHidden(workspace: Workspace, row: Row): Promise<void> {
  const { app, list } = workspace;
  const skills = list.withCopies(list.targets);
  const detail = await app.attempt(ask({ ask: "detail", skill: row.id, copies: null }));
  if (detail) await hide(workspace, skills, !detail.page?.hidden);
}

function onRow(workspace: Workspace, row: Row, key: string): Action | undefined {
  const { list } = workspace;
  switch (key) {
    case " ":
      return () => list.toggleTick(row);
    case "ArrowLeft":
      return () => (list.column > 0 ? list.column-- : moveToHeading(list));
    case "ArrowRight":
      return () => (list.column = Math.min(list.column + 1, row.cells.length));
    case "ContextMenu":
      return () => openMenu(list);
    case "Enter":
      // Where an open skill lies over the rows, the cursor alone does not open it.
      if (!list.isSplit && list.selected === undefined) return () => list.open(row);
      return () => withFile(workspace, row, (detail) => edit(workspace, detail));
    case "F2":
      return () => withFile(workspace, row, (detail) => rename(workspace, detail));
    case "H":
      return () => toggleHidden(workspace, row);
    default:
      return undefined;
  }
}

function onHeading(list: List, heading: Heading, key: string): Action | undefined {
  const folds = [" ", "Enter", heading.folded ? "ArrowRight" : "ArrowLeft"].includes(key);
  return folds ? () => list.toggleFold(heading.key) : undefined;
}

function actionFor(workspace: Workspace, event: KeyboardEvent): Action | undefined {
  const { list } = workspace;
  const step = STEPS[event.key];
  if (step !== undefined) return () => move(list, step, event.shiftKey);

  const key = event.shiftKey && event.key === "F10" ? "ContextMenu" : chordOf(event);
  if (key === "Mod+A") return () => list.tickAll();
  if (key === "Escape" && list.column > 0 && !list.isTable) return () => (list.column = 0);
  if (key === "Escape" && list.chosen.length > 0) return () => list.clearTicks();
  if (key === "Escape" && list.selected !== undefined) return () => (list.selected = undefined);
  if (key === "Delete" || key === "Mod+Backspace") return () => trash(workspace, list.withCopies(list.targets));

  const item = list.current;
  if (key === undefined || item === undefined) return undefined;
  return isRow(item) ? onRow(workspace, item, key) : onHeading(list, item, key);
}

export function onListKey(workspace: Workspace, event: KeyboardEvent): void {
  const action = actionFor(workspace, event);
  if (!action) return;
  event.preventDefault();
  action();
}

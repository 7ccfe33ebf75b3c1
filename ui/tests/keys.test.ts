import { beforeEach, expect, test, vi } from "vitest";
import { perform, undo } from "../src/features/changes/actions";
import { onShortcut } from "../src/features/commands/keys";
import { onListKey } from "../src/features/list/keys";
import { App } from "../src/state/app.svelte";
import { Workspace } from "../src/state/workspace.svelte";
import { backend, names, onMac, row, show } from "./world";

let workspace: Workspace;

beforeEach(() => {
  workspace = new Workspace(new App());
  show(workspace.list, [row("a"), row("b"), row("c")], null);
});

/** Presses a key, and says whether the page kept it from the web view. */
function press(handler: typeof onShortcut, key: string, held: KeyboardEventInit = {}, tag = "div"): boolean {
  const target = document.createElement(tag);
  target.addEventListener("keydown", (event) => handler(workspace, event));
  return !target.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true, ...held }));
}

function inList(...keys: string[]): void {
  for (const key of keys) press(onListKey, key);
}

function toBeTrashed(): unknown {
  const dialog = workspace.app.dialog;
  return dialog?.kind === "confirm" && dialog.intent.do === "trash" ? names(dialog.intent.skills) : undefined;
}

test("in the table a key acts on the row under the cursor, though no skill is open", () => {
  workspace.list.wantsTable = true;
  inList("End", "ArrowUp", "Delete");
  expect(workspace.list.selected).toBeUndefined();
  expect(toBeTrashed()).toEqual(["b"]);
});

test("a key acts on the selection only while the cursor is in it", () => {
  inList("End", " ", "ArrowUp", " ", "Delete");
  expect(toBeTrashed()).toEqual(["b", "c"]);
  inList("ArrowUp", "Delete");
  expect(toBeTrashed()).toEqual(["a"]);
});

test("on a heading, Delete does nothing and Space folds", () => {
  inList("End", "ArrowLeft", "Delete", " ");
  expect(workspace.app.dialog).toBeUndefined();
  expect(workspace.list.items).toHaveLength(1);
});

test("Enter edits the row under the cursor", async () => {
  backend({ detail: ({ skill }) => ({ id: skill, page: {}, file: "SKILL.md" }) });
  inList("End", "Enter");
  await vi.waitFor(() => expect(workspace.editing).toEqual({ skill: row("c").id, file: "SKILL.md" }));
});

test("on a Mac, Ctrl is left to the text field and ⌘ runs commands", () => {
  onMac();
  for (const key of ["n", "p", "k", "f"]) expect(press(onShortcut, key, { ctrlKey: true }, "input")).toBe(false);
  expect(workspace.app.dialog).toBeUndefined();
  press(onShortcut, "n", { metaKey: true }, "input");
  expect(workspace.app.dialog).toEqual({ kind: "new" });
});

test("the web view's keys for reloading and printing do nothing, even over a dialog", () => {
  workspace.app.dialog = { kind: "new" };
  expect(press(onShortcut, "F5")).toBe(true);
  for (const key of ["r", "p"]) expect(press(onShortcut, key, { ctrlKey: true }, "input")).toBe(true);
  expect(press(onShortcut, "c", { ctrlKey: true }, "input")).toBe(false);
  expect(workspace.app.dialog).toEqual({ kind: "new" });
});

test("a text field keeps its characters and its own undo", () => {
  expect(press(onShortcut, "?", { shiftKey: true }, "input")).toBe(false);
  expect(press(onShortcut, "z", { ctrlKey: true }, "textarea")).toBe(false);
  press(onShortcut, "?", { shiftKey: true });
  expect(workspace.app.dialog).toEqual({ kind: "keys" });
});

test("a change asked for twice at once is made once, but each undo by key counts", async () => {
  const asked = backend({ perform: () => ({ change: null, notes: [], focus: null }), undo: () => null });
  const twice = (work: () => Promise<unknown>): Promise<unknown> => Promise.all([work(), work()]);
  await twice(() => perform(workspace, { do: "restore", item: "1" }));
  await twice(() => undo(workspace, 7));
  await twice(() => undo(workspace));
  expect(asked.filter(({ ask }) => ask !== "opening")).toEqual([
    { ask: "perform", intent: { do: "restore", item: "1" } },
    { ask: "undo", id: 7 },
    { ask: "undo", id: null },
    { ask: "undo", id: null },
  ]);
});

test("until the overview tells of a change, the workspace is settling", async () => {
  backend({});
  const caughtUp = workspace.catchUpWith({ change: null, notes: [], focus: null });
  expect(workspace.isCatchingUp).toBe(true);
  await caughtUp;
  expect(workspace.isCatchingUp).toBe(false);
});

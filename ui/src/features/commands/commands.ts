// What can be done from anywhere in the window: by a key, the palette or the native menu.
import { tick } from "svelte";
import { ALL_AGENTS } from "../../backend";
import type { View, Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { redo, undo } from "../changes/actions";

export interface Command {
  /** The native menu names commands by this. */
  id: string;
  label: string;
  /** As in "Mod+Shift+P", where Mod is Ctrl or ⌘. */
  keys?: string[];
  /** Its keys mean something else in a text field. */
  notWhileTyping?: boolean;
  run: () => unknown;
}

async function search(workspace: Workspace): Promise<void> {
  workspace.go("skills");
  await tick();
  const box = document.querySelector<HTMLInputElement>("#search");
  box?.focus();
  box?.select();
}

async function openDemo(workspace: Workspace): Promise<void> {
  workspace.go("skills");
  await workspace.set({ set: "demo", on: true });
}

export function commands(workspace: Workspace): Command[] {
  const { app, fetching } = workspace;
  const view = (id: View, label: string, keys?: string[]): Command => ({
    id,
    label,
    keys,
    run: () => workspace.go(id),
  });
  return [
    { id: "new", label: t("New skill"), keys: ["Mod+N"], run: () => (app.dialog = { kind: "new" }) },
    { id: "search", label: t("Search skills"), keys: ["Mod+K", "/", "Mod+F"], run: () => search(workspace) },
    {
      id: "palette",
      label: t("Command palette"),
      keys: ["Mod+P", "Mod+Shift+P"],
      run: () => (app.dialog = { kind: "palette" }),
    },
    {
      id: "project",
      label: t("Open another project…"),
      keys: ["Mod+O"],
      run: () => (app.dialog = { kind: "folder", purpose: "project" }),
    },
    { id: "undo", label: t("Undo the last change"), keys: ["Mod+Z"], notWhileTyping: true, run: () => undo(workspace) },
    { id: "redo", label: t("Redo"), keys: ["Mod+Shift+Z"], notWhileTyping: true, run: () => redo(workspace) },
    { id: ALL_AGENTS, label: t("All agents"), keys: ["Mod+0"], run: () => workspace.showList(null) },
    ...workspace.agents.map(({ id, name }, index) => ({
      id: `agent ${id}`,
      label: t("As seen by {name}", { name }),
      keys: [`Mod+${index + 1}`],
      run: () => workspace.showList(id),
    })),
    view("collisions", t("Name collisions")),
    view("problems", t("Problems")),
    view("unused", t("Never used")),
    view("drafts", t("Drafts")),
    view("prompt", t("Prompt preview")),
    view("install", t("Install and update")),
    { id: "updates", label: t("Check for updates"), run: () => fetching.checkUpdates([]) },
    view("library", t("Library setup")),
    view("history", t("History and trash")),
    {
      id: "add-folder",
      label: t("Add a folder…"),
      run: () => (app.dialog = { kind: "folder", purpose: "add-folder" }),
    },
    view("settings", t("Settings"), ["Mod+,"]),
    { id: "demo", label: t("Open the demo"), run: () => openDemo(workspace) },
    { id: "keys", label: t("Keyboard shortcuts"), keys: ["?", "F1"], run: () => (app.dialog = { kind: "keys" }) },
  ];
}

export function runCommand(workspace: Workspace, id: string): void {
  if (workspace.app.dialog) return;
  const command = commands(workspace).find((command) => command.id === id);
  command?.run();
}

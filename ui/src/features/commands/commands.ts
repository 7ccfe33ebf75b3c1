// What can be done from anywhere in the window: by a key, the palette or the native menu.
import { tick } from "svelte";
import type { MenuCommand } from "../../backend";
import type { View, Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { redo, undo } from "../changes/actions";

type FixedId =
  | MenuCommand
  | "sources"
  | "review"
  | "overview"
  | "projects"
  | "new-set"
  | "unused"
  | "drafts"
  | "updates"
  | "sync"
  | "pin";
type CommandId = FixedId | `agent ${string}`;

export interface Command {
  id: CommandId;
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
  type Details = Omit<Command, "id">;
  const view = (view: View, label: string, keys?: string[]): Details => ({
    label,
    keys,
    run: () => workspace.go(view),
  });
  const agents = workspace.agents.map(({ id, name }, index): [CommandId, Details] => [
    `agent ${id}`,
    { label: t("As seen by {name}", { name }), keys: [`Mod+${index + 1}`], run: () => workspace.showList(id) },
  ]);
  // As a record, it cannot lack a command that the native menu has.
  const all: Record<FixedId, Details> = {
    new: { label: t("New skill"), keys: ["Mod+N"], run: () => (app.dialog = { kind: "new" }) },
    search: { label: t("Search skills"), keys: ["Mod+K", "/", "Mod+F"], run: () => search(workspace) },
    palette: {
      label: t("Command palette"),
      keys: ["Mod+P", "Mod+Shift+P"],
      run: () => (app.dialog = { kind: "palette" }),
    },
    project: {
      label: t("Open another project…"),
      keys: ["Mod+O"],
      run: () => (app.dialog = { kind: "folder", purpose: "project" }),
    },
    undo: { label: t("Undo the last change"), keys: ["Mod+Z"], notWhileTyping: true, run: () => undo(workspace) },
    redo: { label: t("Redo"), keys: ["Mod+Shift+Z"], notWhileTyping: true, run: () => redo(workspace) },
    overview: view("overview", t("Overview")),
    projects: view("projects", t("Projects")),
    "new-set": { label: t("New set…"), run: () => (app.dialog = { kind: "new-set", skills: workspace.list.chosen }) },
    matrix: { label: t("All agents"), keys: ["Mod+0"], run: () => workspace.showList(null) },
    ...Object.fromEntries(agents),
    collisions: view("collisions", t("Name collisions")),
    problems: view("problems", t("Problems")),
    unused: view("unused", t("Never used")),
    drafts: view("drafts", t("Drafts")),
    prompt: view("prompt", t("Prompt preview")),
    sources: view("sources", t("Sources")),
    install: { label: t("Install a skill"), run: () => fetching.showTab("source") },
    review: { label: t("Skills that need a look"), run: () => workspace.showReview() },
    updates: { label: t("Check for updates"), run: () => fetching.checkUpdates([]) },
    sync: { label: t("Sync with other machines"), run: () => workspace.showMachines() },
    pin: view("projects", t("Pin and sync")),
    library: view("library", t("Library setup")),
    activity: view("activity", t("Activity")),
    "add-folder": { label: t("Add a folder…"), run: () => (app.dialog = { kind: "folder", purpose: "add-folder" }) },
    settings: view("settings", t("Settings"), ["Mod+,"]),
    demo: { label: t("Open the demo"), run: () => openDemo(workspace) },
    keys: { label: t("Keyboard shortcuts"), keys: ["?", "F1"], run: () => (app.dialog = { kind: "keys" }) },
    diagnostics: { label: t("Copy diagnostics"), run: () => (app.dialog = { kind: "diagnostics" }) },
  };
  return Object.entries(all).map(([id, details]) => ({ id: id as CommandId, ...details }));
}

export function runCommand(workspace: Workspace, id: CommandId): void {
  if (workspace.app.dialog) return;
  const command = commands(workspace).find((command) => command.id === id);
  command?.run();
}

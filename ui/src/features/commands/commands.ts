// What can be done from anywhere in the window: by a key, the palette or the native menu.
import { tick } from "svelte";
import type { MenuCommand } from "../../backend";
import type { View } from "../../state/places";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { redo, undo } from "../changes/actions";

type FixedId =
  | MenuCommand
  | "review"
  | "all"
  | "table"
  | "collisions"
  | "problems"
  | "prompt"
  | "library"
  | "new-set"
  | "unused"
  | "drafts"
  | "updates"
  | "sync"
  | "trash"
  | "pin";
type CommandId = FixedId | `agent ${string}`;

export interface Command {
  id: CommandId;
  label: string;
  /** As in "Mod+Shift+P", where Mod is Ctrl or ⌘. */
  keys?: string[];
  /** Its keys mean something else in a text field. */
  notWhileTyping?: boolean;
  /** It works while a dialog is open too. */
  overDialogs?: boolean;
  run: () => unknown;
}

async function search(workspace: Workspace): Promise<void> {
  workspace.go("skills");
  if (workspace.list.isNarrow) workspace.list.selected = undefined;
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
    {
      label: t("Skills as {agent} sees them", { agent: name }),
      keys: index < 9 ? [`Mod+${index + 1}`] : undefined,
      run: () => workspace.showList(id),
    },
  ]);
  // As a record, it cannot lack a command that the native menu has.
  const all: Record<FixedId, Details> = {
    new: { label: t("New skill"), keys: ["Mod+N"], run: () => (app.dialog = { kind: "new" }) },
    palette: {
      label: t("Search everything"),
      keys: ["Mod+K", "Mod+P", "Mod+Shift+P"],
      run: () => (app.dialog = { kind: "palette" }),
    },
    search: { label: t("Filter the list"), keys: ["Mod+F", "/"], run: () => search(workspace) },
    project: {
      label: t("Open another project…"),
      keys: ["Mod+O"],
      run: () => (app.dialog = { kind: "folder", purpose: "project" }),
    },
    undo: { label: t("Undo the last change"), keys: ["Mod+Z"], notWhileTyping: true, run: () => undo(workspace) },
    redo: { label: t("Redo"), keys: ["Mod+Shift+Z"], notWhileTyping: true, run: () => redo(workspace) },
    overview: view("overview", t("Overview")),
    skills: view("skills", t("Skills")),
    projects: view("projects", t("Projects")),
    sources: view("sources", t("Sources")),
    activity: view("activity", t("Activity")),
    "new-set": { label: t("New set…"), run: () => (app.dialog = { kind: "new-set", skills: workspace.list.chosen }) },
    all: { label: t("Skills of all agents"), keys: ["Mod+Shift+A"], run: () => workspace.showList(null) },
    table: { label: t("Table of all agents"), run: () => workspace.showTable(true) },
    ...Object.fromEntries(agents),
    collisions: view("collisions", t("Name collisions")),
    problems: view("problems", t("Problems")),
    unused: view("unused", t("Never used")),
    drafts: view("drafts", t("Drafts")),
    prompt: view("prompt", t("Prompt preview")),
    install: { label: t("Install a skill"), run: () => fetching.showTab("source") },
    review: { label: t("Skills that need review"), run: () => workspace.showReview() },
    updates: { label: t("Check for updates"), run: () => fetching.checkUpdates([]) },
    sync: { label: t("Sync with other machines"), run: () => workspace.showInActivity("machines") },
    trash: { label: t("Open the trash"), run: () => workspace.showInActivity("trash") },
    pin: view("projects", t("Pin this project's skills, to share them with your team")),
    library: view("library", t("Library")),
    "add-folder": { label: t("Add a folder…"), run: () => (app.dialog = { kind: "folder", purpose: "add-folder" }) },
    settings: view("settings", t("Settings"), ["Mod+,"]),
    "zoom-in": { label: t("Zoom in"), keys: ["Mod++", "Mod+="], overDialogs: true, run: () => app.zoomBy(1) },
    "zoom-out": { label: t("Zoom out"), keys: ["Mod+-"], overDialogs: true, run: () => app.zoomBy(-1) },
    "zoom-reset": { label: t("Actual size"), keys: ["Mod+0"], overDialogs: true, run: () => app.zoomBy(0) },
    demo: { label: t("Open the demo"), run: () => openDemo(workspace) },
    keys: { label: t("Keyboard shortcuts"), keys: ["?", "F1"], run: () => (app.dialog = { kind: "keys" }) },
    diagnostics: { label: t("Copy diagnostics"), run: () => (app.dialog = { kind: "diagnostics" }) },
  };
  return Object.entries(all).map(([id, details]) => ({ id: id as CommandId, ...details }));
}

export function runCommand(workspace: Workspace, id: CommandId): void {
  const command = commands(workspace).find((command) => command.id === id);
  if (!workspace.app.dialog || command?.overDialogs) command?.run();
}

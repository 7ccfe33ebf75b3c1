// What can be done from anywhere in the window: by a key, the palette or the native menu.
import { tick } from "svelte";
import { app, type View } from "../app/state.svelte";
import { redo, undo } from "../changes/actions";
import { fetching } from "../install/fetching.svelte";
import { t } from "../words";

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

async function search(): Promise<void> {
  app.go("skills");
  await tick();
  const box = document.querySelector<HTMLInputElement>("#search");
  box?.focus();
  box?.select();
}

const view = (id: View, label: string, keys?: string[]): Command => ({ id, label, keys, run: () => app.go(id) });

export const commands = (): Command[] => [
  { id: "new", label: t("New skill"), keys: ["Mod+N"], run: () => (app.dialog = { kind: "new" }) },
  { id: "search", label: t("Search skills"), keys: ["Mod+K", "/", "Mod+F"], run: search },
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
  { id: "undo", label: t("Undo the last change"), keys: ["Mod+Z"], notWhileTyping: true, run: () => undo() },
  { id: "redo", label: t("Redo"), keys: ["Mod+Shift+Z"], notWhileTyping: true, run: () => redo() },
  { id: "all", label: t("All agents"), keys: ["Mod+0"], run: () => app.showList(null) },
  ...app.agents.map(({ id, name }, index) => ({
    id: `agent ${id}`,
    label: t("As seen by {name}", { name }),
    keys: [`Mod+${index + 1}`],
    run: () => app.showList(id),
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
  { id: "add-folder", label: t("Add a folder…"), run: () => (app.dialog = { kind: "folder", purpose: "add-folder" }) },
  view("settings", t("Settings"), ["Mod+,"]),
  { id: "demo", label: t("Open the demo"), run: () => (app.go("skills"), app.set({ set: "demo", on: true })) },
  { id: "keys", label: t("Keyboard shortcuts"), keys: ["?", "F1"], run: () => (app.dialog = { kind: "keys" }) },
];

export function runCommand(id: string): void {
  if (!app.dialog)
    commands()
      .find((command) => command.id === id)
      ?.run();
}

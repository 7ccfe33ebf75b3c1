import { chordOf } from "../../parts/keyboard";
import type { Workspace } from "../../state/workspace.svelte";
import { commands, type Command } from "./commands";

/** Keys that belong to an input method reach nothing else. WebKit sends its last Enter as 229, after the end. */
export function spareComposition(event: KeyboardEvent): void {
  if (!event.isComposing && event.keyCode !== 229) return;
  // The editor has its own handling, and needs to see them.
  if (event.target instanceof HTMLElement && event.target.isContentEditable) return;
  event.stopImmediatePropagation();
  if (event.key === "Enter" || event.key === "Escape") event.preventDefault();
}

/** WebView2 has a browser's keys. They would reload the page, print it, or open the browser's own panels. */
const BROWSER_KEYS = new Set([
  ...["F3", "F5", "F7", "BrowserBack", "BrowserForward", "BrowserRefresh"],
  ...[
    "Mod+F5",
    "Mod+R",
    "Mod+Shift+R",
    "Mod+P",
    "Mod+Shift+P",
    "Mod+F",
    "Mod+G",
    "Mod+Shift+G",
    "Mod+J",
    "Mod+S",
    "Mod+U",
  ],
]);

function commandFor(workspace: Workspace, chord: string, target: EventTarget | null): Command | undefined {
  const isTyping =
    target instanceof HTMLElement && target.closest("input, textarea, select, [contenteditable]") !== null;
  if (isTyping && chord.length === 1) return undefined;
  const command = commands(workspace).find(({ keys }) => keys?.includes(chord));
  if (workspace.app.dialog && !command?.overDialogs) return undefined;
  if (command?.notWhileTyping && (isTyping || workspace.editing)) return undefined;
  return command;
}

export function onShortcut(workspace: Workspace, event: KeyboardEvent): void {
  const chord = chordOf(event);
  if (chord === undefined || event.isComposing || event.keyCode === 229 || event.defaultPrevented) return;
  const command = commandFor(workspace, chord, event.target);
  if (command || BROWSER_KEYS.has(chord)) event.preventDefault();
  command?.run();
}

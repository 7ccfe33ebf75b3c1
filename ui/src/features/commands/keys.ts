import type { Workspace } from "../../state/workspace.svelte";
import { commands } from "./commands";

/** Keys that belong to an input method reach nothing else. WebKit sends its last Enter as 229, after the end. */
export function spareComposition(event: KeyboardEvent): void {
  if (!event.isComposing && event.keyCode !== 229) return;
  // The editor has its own handling, and needs to see them.
  if (event.target instanceof HTMLElement && event.target.isContentEditable) return;
  event.stopImmediatePropagation();
  if (event.key === "Enter" || event.key === "Escape") event.preventDefault();
}

export function onShortcut(workspace: Workspace, event: KeyboardEvent): void {
  if (event.isComposing || event.keyCode === 229 || event.defaultPrevented || event.altKey || workspace.app.dialog)
    return;
  const isTyping =
    event.target instanceof HTMLElement && event.target.closest("input, textarea, select, [contenteditable]") !== null;
  const withModifier = event.ctrlKey || event.metaKey;
  const chord =
    (withModifier ? (event.shiftKey && /^[a-z]$/i.test(event.key) ? "Mod+Shift+" : "Mod+") : "") +
    event.key.toUpperCase();
  const command = commands(workspace).find(({ keys }) => keys?.includes(chord));
  if (!command || (isTyping && chord.length === 1) || (command.notWhileTyping && (isTyping || workspace.editing)))
    return;
  event.preventDefault();
  command.run();
}

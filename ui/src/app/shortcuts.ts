// The keys that work anywhere in the window.
import { tick } from "svelte";
import { redo, undo } from "../changes/actions";
import { MODIFIER } from "../parts/format";
import { app } from "./state.svelte";

async function search(): Promise<void> {
  app.go("skills");
  await tick();
  const box = document.querySelector<HTMLInputElement>("#search");
  box?.focus();
  box?.select();
}

export const SHORTCUTS: [keys: string, does: string][] = [
  [`${MODIFIER} K or /`, "Search skills"],
  [`${MODIFIER} N`, "New skill"],
  [`${MODIFIER} Z, ${MODIFIER} Shift Z`, "Undo and redo a change"],
  [`${MODIFIER} 0 to 7`, "All agents, or one"],
  ["↑ ↓ Home End", "Move in the list; with Shift, select several"],
  ["← →", "Fold a group, or move between the matrix's cells"],
  [`${MODIFIER} A`, "Select every skill shown"],
  ["Enter", "Edit the skill, or open the cell"],
  ["F2, H, Delete", "Rename, hide or unhide, move to the trash"],
  [`${MODIFIER} S`, "Save in the editor"],
];

export function onShortcut(event: KeyboardEvent): void {
  if (event.isComposing || event.defaultPrevented || event.altKey || app.dialog) return;
  const isTyping =
    event.target instanceof HTMLElement && event.target.closest("input, textarea, select, [contenteditable]") !== null;
  const key = (event.ctrlKey || event.metaKey ? "Mod+" : "") + event.key.toLowerCase();
  const agent = app.agents[Number(/^Mod\+([1-9])$/.exec(key)?.[1]) - 1];
  if (key === "Mod+k" || (!isTyping && (key === "/" || key === "Mod+f"))) void search();
  else if (key === "Mod+n") app.dialog = { kind: "new" };
  else if (key === "Mod+z" && !isTyping && !app.editing) void (event.shiftKey ? redo() : undo());
  else if (key === "Mod+0" || agent) void app.showList(agent?.id ?? null);
  else return;
  event.preventDefault();
}

// The mouse and the keys in the list and the matrix.
import { ask } from "../../backend";
import { isRow, keyOf, type Item } from "../../state/filter";
import type { Workspace } from "../../state/workspace.svelte";
import { edit, hide, rename, trash } from "../changes/actions";

const PAGE = 12;

export function onItemClick(workspace: Workspace, event: MouseEvent, item: Item): void {
  const { list } = workspace;
  list.select(item, event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "toggle" : "only");
  if (!isRow(item)) list.toggleFold(item.key);
}

/** In the matrix it selects nothing, since the pane would open over the menu. */
function openMenu(workspace: Workspace, item: Item, at: DOMRect): void {
  const { list } = workspace;
  if (!isRow(item)) return;
  const isChosen = list.chosen.includes(item.id);
  if (!isChosen && list.agent !== null) list.select(item);
  list.menu = { skills: isChosen ? list.chosen : [item.id], at };
}

export function onItemMenu(workspace: Workspace, event: MouseEvent, item: Item): void {
  event.preventDefault();
  openMenu(workspace, item, new DOMRect(event.clientX, event.clientY));
}

async function onSelected(workspace: Workspace, key: string): Promise<void> {
  const { list } = workspace;
  const detail =
    list.selected === undefined ? undefined : await workspace.app.attempt(ask({ ask: "detail", skill: list.selected }));
  if (!detail?.page) return;
  if (key === "Enter") edit(workspace, detail);
  else if (key === "F2") rename(workspace, detail);
  else await hide(workspace, list.targets, !detail.page.hidden);
}

export function onListKey(workspace: Workspace, event: KeyboardEvent): void {
  const { list } = workspace;
  const { items, index } = list;
  const [item, withModifier] = [items[index], event.ctrlKey || event.metaKey];
  const moves: Record<string, number> = {
    ArrowDown: index + 1,
    ArrowUp: index - 1,
    PageDown: index + PAGE,
    PageUp: index - PAGE,
    Home: 0,
    End: Infinity,
  };
  const next = items[Math.max(0, Math.min(items.length - 1, moves[event.key] ?? NaN))];
  if (next) {
    list.select(next, event.shiftKey ? "range" : "only");
    list.jumps++;
  } else if (item && (event.key === "ContextMenu" || (event.shiftKey && event.key === "F10"))) {
    openMenu(workspace, item, document.querySelector("#rows .cursor")?.getBoundingClientRect() ?? new DOMRect());
  } else if (withModifier && event.key === "a") {
    list.chosen = items.filter(isRow).map(keyOf);
  } else if (event.key === "Escape" && list.chosen.length > 0) {
    list.chosen = [];
  } else if (item && !isRow(item)) {
    if (![" ", "Enter", item.folded ? "ArrowRight" : "ArrowLeft"].includes(event.key)) return;
    list.toggleFold(item.key);
  } else if (event.key === "ArrowLeft") {
    list.cursor = items
      .slice(0, index)
      .reverse()
      .filter((item) => !isRow(item))
      .map(keyOf)[0];
    list.jumps++;
  } else if (event.key === "Delete" || (event.metaKey && event.key === "Backspace")) {
    trash(workspace, list.targets);
  } else if (!withModifier && !event.altKey && ["Enter", "F2", "h"].includes(event.key)) {
    void onSelected(workspace, event.key);
  } else {
    return;
  }
  event.preventDefault();
}

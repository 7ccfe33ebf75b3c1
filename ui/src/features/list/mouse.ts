// The mouse in the list and the table.
import { hasMod } from "../../parts/keyboard";
import { isRow, type Item } from "../../state/items";
import type { List } from "../../state/list.svelte";

/** The rows take the focus as a whole, and have the keys. */
export function focusRows(): void {
  document.getElementById("rows")?.focus();
}

export function onItemClick(list: List, event: MouseEvent, item: Item): void {
  focusRows();
  if (!isRow(item)) {
    list.moveTo(item);
    list.toggleFold(item.key);
  } else if (event.shiftKey) {
    list.extendTo(item);
  } else if (hasMod(event)) {
    // As in a file manager, the first such click adds to the row that was open.
    const open = list.current;
    if (list.chosen.length === 0 && isRow(open) && open !== item && open.id === list.selected) list.toggleTick(open);
    list.toggleTick(item);
  } else {
    list.open(item);
  }
}

export function onItemMenu(list: List, event: MouseEvent, item: Item): void {
  event.preventDefault();
  if (!isRow(item)) return;
  list.moveTo(item);
  list.menu = { skills: list.targets, at: new DOMRect(event.clientX, event.clientY) };
}

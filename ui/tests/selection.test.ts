import { beforeEach, expect, test } from "vitest";
import { List } from "../src/state/list.svelte";
import { drawn, GROUPS, names, row, show } from "./world";

const apple = row("apple");
const berry = row("berry");
const cherry = row("cherry", { cells: [{ status: "hidden" }] });
let list: List;

beforeEach(() => {
  list = new List();
  show(list, [apple, berry, cherry]);
});

test("a list opens with no skill open, which leaves room for the overview", () => {
  expect(list.selected).toBeUndefined();
  list.toggleMark("hidden");
  expect(list.selected).toBeUndefined();
  list.open(cherry);
  show(list, [apple, berry], null);
  expect(list.selected).toBeUndefined();
});

test("an update replaces only the rows that differ, and the open skill stays", () => {
  list.open(cherry);
  list.update("first", { revision: 2, groups: GROUPS, start: 1, keep: 1, rows: [row("x"), row("y")] });
  expect(drawn(list)).toEqual(["[project]", "apple", "x", "y", "cherry"]);
  expect(list.selected).toBe(cherry.id);
});

test("the open skill is followed through a rename", () => {
  list.open(apple);
  show(list, [berry, cherry, row("quince")]);
  expect(list.selected).toBe(row("quince").id);
});

test("when the open skill goes, the next takes its place, or the one before", () => {
  list.open(berry);
  show(list, [apple, cherry]);
  expect(list.selected).toBe(cherry.id);
  show(list, [apple]);
  expect(list.selected).toBe(apple.id);
});

test("another agent's list opens on the same skill under its link", () => {
  const link = row("apple", { group: 1 });
  list.open(apple);
  list.aliases = [apple.id, link.id];
  show(list, [berry, link], "second");
  expect(list.selected).toBe(link.id);
});

test("a selection never includes rows that a search or a filter hides", () => {
  list.tickAll();
  list.setQuery("rry");
  expect(names(list.chosen)).toEqual(["berry", "cherry"]);
  list.toggleMark("hidden");
  expect(names(list.targets)).toEqual(["cherry"]);
  list.setQuery("nothing");
  expect(list.targets).toEqual([]);
  expect(list.selected).toBeUndefined();
});

test("a selection can be gathered over several searches", () => {
  list.setQuery("apple");
  list.tickAll();
  list.setQuery("cherry");
  list.tickAll();
  list.clearFilters();
  expect(names(list.chosen)).toEqual(["apple", "cherry"]);
});

test("a skill that goes and comes back is no longer selected", () => {
  list.tickAll();
  show(list, [apple, berry]);
  show(list, [apple, berry, cherry]);
  expect(names(list.chosen)).toEqual(["apple", "berry"]);
});

test("a range grows and shrinks, and keeps earlier ticks", () => {
  list.toggleTick(apple);
  list.moveTo(berry);
  list.extendTo(cherry);
  expect(names(list.chosen)).toEqual(["apple", "berry", "cherry"]);
  list.extendTo(berry);
  expect(names(list.chosen)).toEqual(["apple", "berry"]);
});

test("revealing a skill drops the search that hides it", () => {
  list.setQuery("apple");
  list.reveal(cherry.id);
  expect(list.query).toBe("");
  expect(list.current).toBe(cherry);
});

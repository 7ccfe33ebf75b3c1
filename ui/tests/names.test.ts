// Skills as names: folded copies, sets, and sorting by figures.
import { beforeEach, expect, test } from "vitest";
import type { SetSummary } from "../src/backend";
import { ago } from "../src/parts/format";
import { figuresByName } from "../src/state/by-name";
import { search } from "../src/state/filter";
import { List } from "../src/state/list.svelte";
import { drawn, row, show } from "./world";

const set = (name: string, ...skills: string[]): SetSummary => ({
  name,
  skills,
  sources: [],
  always_on: false,
  only_in_its_projects: false,
  shelved: 0,
  projects: [],
});
const apple = row("apple", { tokens: 30, copies: [{ id: "/elsewhere/apple", description: "A giraffe.", group: 1 }] });
const berry = row("berry", { tokens: 10, group: 1 });
const odd = row("constructor", { tokens: 20, group: 1 });
let list: List;

beforeEach(() => {
  list = new List({
    sets: [set("Fruit", "apple", "berry"), set("Red", "berry")],
    abilities: new Map(),
    figures: figuresByName({
      apple: { uses: 2, last: "2026-03-01T00:00:00Z", differing: 0 },
      berry: { uses: 9, last: "2026-01-01T00:00:00Z", differing: 0 },
    }),
  });
  show(list, [apple, berry, odd], null);
});

test("a row is found by any of its copies, and stands for all of them", () => {
  for (const typed of ["giraffe", "/elsewhere/app"]) expect(search([apple, berry], [], typed)).toEqual([apple]);
  expect(list.withCopies(["/elsewhere/apple"])).toEqual(["/elsewhere/apple", apple.id]);
});

test("a column sorts from the most, then from the least, and then the sources are back", () => {
  list.wantsTable = true;
  list.sortBy("uses");
  expect(drawn(list)).toEqual(["[Most used first]", "berry", "apple", "constructor"]);
  list.sortBy("last");
  expect(drawn(list).slice(1)).toEqual(["apple", "berry", "constructor"]);
  list.sortBy("tokens");
  list.sortBy("tokens");
  expect(drawn(list).slice(1)).toEqual(["berry", "constructor", "apple"]);
  list.sortBy("tokens");
  expect(drawn(list)).toEqual(["[project]", "apple", "[user]", "berry", "constructor"]);
});

test("a set filters the rows and the selection, and so does being in none", () => {
  list.tickAll();
  list.filterBy({ set: "Red" });
  expect(list.chosen).toEqual([berry.id]);
  list.filterBy({ set: null });
  expect(drawn(list)).toEqual(["[user]", "constructor"]);
});

test("a folded copy is found in its row, and goes along with it", () => {
  list.filterBy({ set: "Red" });
  list.reveal("/elsewhere/apple");
  expect([list.selected, list.current, list.isOpen(apple)]).toEqual(["/elsewhere/apple", apple, true]);
  expect(list.withCopies([apple.id, berry.id])).toEqual([apple.id, berry.id, "/elsewhere/apple"]);
});

test("a time is told in days by the calendar, and then in larger units", () => {
  const now = new Date(2026, 5, 15, 1).getTime();
  const told = (month: number, day: number): string => ago(new Date(2026, month, day, 23).toISOString(), now);
  expect([told(5, 15), told(5, 14), told(4, 20), told(0, 1)]).toEqual([
    "today",
    "yesterday",
    "3 weeks ago",
    "5 months ago",
  ]);
});

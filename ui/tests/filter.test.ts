import { expect, test } from "vitest";
import type { Group, Row } from "../src/backend";
import { findSkills } from "../src/features/commands/skills";
import { search, tally } from "../src/state/filter";
import { List } from "../src/state/list.svelte";
import { drawn, GROUPS, row, show } from "./world";

const found = (rows: Row[], query: string, groups = GROUPS): string[] =>
  search(rows, groups, query).map(({ name }) => name);

test("a search needs every word, in any case or width, as the text grows and shrinks", () => {
  const rows = [row("pdf", { description: "Reads tables." }), row("csv", { description: "Writes tables." })];
  expect(found(rows, "tables")).toEqual(["pdf", "csv"]);
  expect(found(rows, "tables ＰＤＦ")).toEqual(["pdf"]);
  expect(found(rows, "tab")).toEqual(["pdf", "csv"]);
});

test("the home folder's own name matches only as part of a path", () => {
  const rows = [row("pdf")];
  expect(found(rows, "ann")).toEqual([]);
  expect(found(rows, "ann/project")).toEqual(["pdf"]);
});

test("a path on Windows is found with either slash", () => {
  const groups: Group[] = [
    { root: String.raw`C:\Users\ann\skills`, title: "User", path: "~/skills", kind: "standard", exists: true },
  ];
  const rows = ["foo", "bar"].map((name) => row(name, { id: `${groups[0]?.root}\\${name}` }));
  expect(found(rows, "skills/foo", groups)).toEqual(["foo"]);
  expect(found(rows, String.raw`ann\skills\foo`, groups)).toEqual(["foo"]);
});

test("a row counts once for each of its marks", () => {
  const cells: Row["cells"] = [
    { status: "listed", warning: "Name only" },
    null,
    { status: "listed" },
    { status: "hidden" },
  ];
  expect(tally([row("a", { cells }), row("b")])).toEqual({ listed: 2, hidden: 1, warning: 1 });
});

test("an exact name comes first, and is opened", () => {
  const list = new List();
  const exact = row("PDF", { group: 1 });
  show(list, [row("pdf-forms"), row("a-pdf", { group: 1 }), exact]);
  list.setQuery("pdf ");
  expect(drawn(list)).toEqual(["[user]", "PDF", "a-pdf", "[project]", "pdf-forms"]);
  expect(list.selected).toBe(exact.id);
});

test("every copy of an exact name comes before the other matches", () => {
  const list = new List();
  show(list, [row("a-pdf"), row("pdf"), row("pdf", { group: 1 })]);
  list.setQuery("pdf");
  expect(drawn(list)).toEqual(["[project]", "pdf", "[user]", "pdf", "[project]", "a-pdf"]);
});

test("a search looks into folded groups", () => {
  const list = new List();
  show(list, [row("pdf")]);
  list.toggleFold("source project /home/ann/project");
  expect(drawn(list)).toEqual(["[project]"]);
  list.setQuery("p");
  expect(drawn(list)).toEqual(["[project]", "pdf"]);
});

test("the palette ranks an exact name, then its beginning, however many others match", () => {
  const own = Array.from({ length: 30 }, (_, index) => row(`${index}-pdf`));
  const matches = findSkills(
    [
      { rows: own, groups: GROUPS },
      { rows: [row("pdf-forms"), row("pdf")], groups: GROUPS },
    ],
    "PDF",
  );
  expect(matches.slice(0, 3).map(({ name }) => name)).toEqual(["pdf", "pdf-forms", "0-pdf"]);
});

test("the palette has each copy that is folded into a row, with its own folder", () => {
  const rows = [row("pdf", { group: 0, copies: [{ id: "other/pdf", description: "", group: 1 }] })];
  expect(findSkills([{ rows, groups: GROUPS }], "pdf").map(({ id, folder }) => [id, folder])).toEqual([
    [rows[0]?.id, GROUPS[0]?.path],
    ["other/pdf", GROUPS[1]?.path],
  ]);
});

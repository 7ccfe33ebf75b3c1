// Slips of the hand, and places where the user could be left without a way on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { skill } from "../home.mjs";
import { labelled } from "./driver.mjs";
import { open, openOnSkill, TRUSTED } from "./open.mjs";

const TWO = { ".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b") };

test("switching project closes the editor, and keeps its text", async (t) => {
  const { window } = await openOnSkill(t, {
    ...TRUSTED,
    "shop/.pi/skills/a/SKILL.md": skill("a"),
    "blog/.pi/skills/b/SKILL.md": skill("b"),
  });
  await window.click("Edit");
  await window.clickOn(".cm-content");
  await window.press("Control+End");
  await window.type("half a thought");
  await window.press("Control+o");
  await window.fill("[name=path]", "~/blog\n");
  await window.gone("[aria-label=Editor]");
  await window.lists(["b"]);
  assert.deepEqual(await window.all("[role=alert]"), ["Your unsaved text is kept under Activity."]);
  await window.clickOn(".project");
  await window.click("shop");
  await window.click("a");
  await window.click("Go on editing");
  await window.sees("half a thought", ".cm-content");
});

test("a double click on a switch, Undo or Restore does it once, and Delete permanently starts on Cancel", async (t) => {
  const { window } = await openOnSkill(t, TWO);
  await window.doubleClick("[role=switch]", () => window.find("[role=switch][aria-checked=true]"));
  await window.doubleClick("footer .link[aria-disabled=false]", () => window.sees("Redo", "footer"));
  await window.clickOn(labelled("Select", "a"));
  await window.lists(["a", "b"]);
  await window.press("Control+a", "Delete");
  await window.sees("Pi loses 2 skills.", "dialog");
  await window.click("Move to the trash");
  await window.gone("dialog");
  await window.click("Activity");
  await window.sees("Undone: Hid a", "main");
  assert.equal((await window.all("[aria-label=Earlier] > li")).length, 2);
  await window.click("Trash");
  await window.doubleClick("td .link", () => window.gone("tbody tr:nth-child(2)"));

  await window.click("Delete");
  await window.sees("Delete permanently", "dialog");
  assert.equal(await window.text("dialog :focus"), "Cancel");
  await window.press("Enter");
  await window.gone("dialog");
  assert.equal((await window.all("tbody tr")).length, 1);
  assert.deepEqual(await window.all("[role=alert]"), []);
});

test("the footer has the figures of the agent whose prompt is shown", async (t) => {
  const { window } = await open(t, { ...TRUSTED, ...TWO, ".claude/skills/c/SKILL.md": skill("c") });
  await window.asSeenBy("Pi");
  await window.view("Prompt preview");
  await window.click("Claude Code", "main");
  await window.sees("Claude Code lists 1 of 1 skill", "footer");
  await window.click("Back to the skills");
  await window.sees("Pi lists 2 of 2 skills", "footer");
  await window.click("Settings");
  await window.sees("3 skills across 2 agents", "footer");
});

test("says plainly that an agent does not read a folder, and that a skill was not used", async (t) => {
  const log = '{"type":"session","version":3,"id":"1","timestamp":"2026-01-01T00:00:00Z","cwd":"/"}\n';
  const { window } = await open(t, {
    ...TRUSTED,
    ...TWO,
    ".claude/settings.json": "{}",
    ".pi/agent/sessions/a/1.jsonl": log,
  });
  await window.asSeenBy("Pi");
  await window.click("a");
  await window.click("Details");
  await window.sees("Claude Code does not read ~/.agents/skills.", "[aria-label='Each agent']");
  await window.click("About");
  await window.sees("No use found in the logs");
});

test("each entry of the sidebar has an icon, and each empty page a next step", async (t) => {
  const { window } = await open(t, {
    ".config/skillscope/config.toml": "[library]\ndrafts = true\nbuiltin = false\n",
    ...TRUSTED,
  });

  assert.deepEqual(await window.all("nav button:not(:has(> svg))"), []);
  const pages = [
    [["Overview", "Name collisions"], "Show its skills", "Pi has no skills here"],
    [["Overview", "Problems"], "See what each skill costs", "Prompt preview"],
    [[], "Show its skills", "Pi has no skills here"],
    [["Overview", "Never used"], "See what each skill costs", "Prompt preview"],
    [["Sources", "Drafts"], "Set up the Library", "Connect an agent"],
    [["Activity"], "Go to the skills", "Pi has no skills here"],
    [["Activity", "Trash"], "Go to the skills", "Pi has no skills here"],
    [["Activity", "Unsaved text"], "Go to the skills", "Pi has no skills here"],
    [["Sources", "Updates", "Check for updates"], "Install from a source", "Preview"],
  ];
  for (const [way, step, goal] of pages) {
    for (const words of way) await window.click(words);
    await window.click(step, ".nothing");
    await window.sees(goal, "main");
  }
});

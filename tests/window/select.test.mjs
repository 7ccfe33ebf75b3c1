import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { labelled } from "./driver.mjs";
import { open, openOnSkill, TRUSTED } from "./open.mjs";

const shared = (...names) => Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name)]));
const TWO_AGENTS = { ...TRUSTED, ".claude/skills/only-claude/SKILL.md": skill("only-claude") };
const BAR = "[aria-label=Selection]";

test("ticks rows, and acts on only those that a search leaves", async (t) => {
  const { window } = await open(t, shared("apple", "berry", "cherry"));
  await window.clickOn(labelled("Select", "apple"));
  await window.sees("1 skill selected", BAR);
  await window.click("Select all");
  await window.sees("3 skills selected", BAR);
  await window.fill("#search", "rry");
  await window.sees("2 skills selected", BAR);
  await window.click("Hide");
  await window.lists(["berry Hidden", "cherry Hidden"]);
  await window.press("Control+f", "Escape");
  await window.lists(["apple", "berry Hidden", "cherry Hidden"]);
  await window.click("Select none");
  await window.gone(BAR);
  await window.gone("#rows :checked");
});

test("the bar covers neither the table nor the details", async (t) => {
  const { window } = await open(t, { ...TWO_AGENTS, ...shared("a", "b") });
  await window.view("Table of all agents");
  await window.clickOn(labelled("Select", "a"));
  await window.find(BAR);
  assert.equal(await window.text("[aria-label=Details]"), "");
  await window.click("b");
  await window.sees("About b", "[aria-label=Details]");
  const edge = (css, side) =>
    window.run("return document.querySelector(arguments[0]).getBoundingClientRect()[arguments[1]]", css, side);
  assert.equal(await edge("#rows", "bottom"), await edge(BAR, "top"));
  assert.equal(await edge("[aria-label=Details]", "bottom"), await edge(BAR, "top"));
  await window.click("Share", BAR);
  await window.click("Share with agents…");
  await window.click("Share");
  await window.marks(["a Listed Listed", "b Listed –", "only-claude – Listed"]);
});

test("in the table, a key acts on the row under the cursor", async (t) => {
  const { window, home } = await open(t, { ...TWO_AGENTS, ...shared("a", "b") });
  await window.view("Table of all agents");
  await window.clickOn(labelled("Select", "a"));
  await window.press("Down", "h");
  await window.sees("Hid b from the model");
  assert.equal(home.read(".agents/skills/a/SKILL.md"), skill("a"));
});

test("search puts an exact name first, and the palette finds another agent's skill", async (t) => {
  const { window } = await open(t, { ...TWO_AGENTS, ...shared("a-pdf", "pdf") });
  await window.asSeenBy("Pi");
  await window.fill("#search", "pdf");
  await window.lists(["pdf", "a-pdf"]);
  await window.press("Control+k");
  await window.fill("[role=combobox]", "only-cl");
  await window.sees("only-claude ~/.claude/skills", "[role=option]");
  await window.press("Enter");
  await window.sees("About only-claude", "[aria-label=Details]");
  await window.press("Control+k");
  await window.fill("[role=combobox]", "does a-pdf");
  await window.sees("In their files a-pdf", "#entries");
  await window.press("Enter");
  await window.lists(["a-pdf"]);
});

test("says how Hide and Switch off differ wherever both are offered", async (t) => {
  const { window } = await openOnSkill(t, shared("a"));
  async function explains(css) {
    await window.sees("Hide edits the skill", css);
    await window.sees("Switch off edits one agent's settings", css);
  }
  await window.click("Details");
  await explains("[aria-label=Details]");
  await window.clickOn(labelled("Select", "a"));
  await explains(BAR);
  await window.rightClick("#item-1");
  await explains("[role=menu]");
});

test("in a small window the filter chips fold into a menu, but for those in force", async (t) => {
  const { window } = await open(t, { ...shared("a"), ".agents/skills/b/SKILL.md": skill("b", "Use for: pages") });
  await eventually(async () => assert.deepEqual(await window.all(".chip"), ["1 rejected"]));
  await window.resize(900, 600);
  await window.gone(".chip");
  await window.click("Filter");
  await window.click("1 rejected");
  await window.lists(["b Rejected"]);
  assert.deepEqual(await window.all(".chip"), ["1 rejected"]);
  await window.click("1 rejected");
  await window.fill("#search", "no such skill");
  await window.click("Show all");
  await window.lists(["a", "b Rejected"]);
});

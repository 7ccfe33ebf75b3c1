import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { openOnSkill } from "./open.mjs";

const TWO = { ".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b", "Use for: reports") };

test("the palette and the context menu act on a skill, and a pane keeps its width", async (t) => {
  const { window, restart } = await openOnSkill(t, TWO);
  await window.lists(["a", "b Rejected"]);
  await window.press("Control+k");
  await window.fill("[role=combobox]", "hide from");
  await window.sees("Hide from the model", "[role=option]");
  await window.press("Enter");
  await window.lists(["a Hidden", "b Rejected"]);
  await window.rightClick("#item-2");
  await window.click("Fix it");
  await window.click("Apply the fixes");
  await window.lists(["a Hidden", "b"]);

  const width = (window) => window.run("return document.querySelector('nav').offsetWidth");
  const before = await width(window);
  await window.run("document.querySelector('[role=separator]').focus()");
  await window.press("Right", "Right");
  await eventually(async () => assert.equal(await width(window), before + 32));
  const again = await restart();
  await eventually(async () => assert.equal(await width(again), before + 32));
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { open, TRUSTED } from "./open.mjs";

async function switchTo(window, project) {
  await window.press("Control+o");
  await window.fill("dialog input[type=text]", `~/${project}\n`);
  await window.gone("dialog");
}

test("a project that was left shows what changed meanwhile, and is followed again", async (t) => {
  const { window, home } = await open(t, {
    ...TRUSTED,
    "shop/.agents/skills/sell/SKILL.md": skill("sell"),
    "blog/.agents/skills/post/SKILL.md": skill("post"),
  });
  const add = (name) => home.write(`shop/.agents/skills/${name}/SKILL.md`, skill(name));
  await window.sees("sell");
  await switchTo(window, "blog");
  await window.sees("post");
  add("refund");
  await switchTo(window, "shop");
  await window.sees("refund");
  add("restock");
  await window.sees("restock");
});

test("diagnostics name the version and the agents, and not the home", async (t) => {
  const { window, home } = await open(t, { ".agents/skills/sell/SKILL.md": skill("sell") });
  await window.click("Settings");
  await window.click("Copy diagnostics");
  const text = await eventually(async () => {
    const shown = await window.run("return document.querySelector('dialog textarea').value");
    assert.match(shown, /^Skillscope \d/);
    return shown;
  });
  assert.match(text, /Project: ~\/shop\n[^]*Pi: 1 skills/);
  assert.ok(!text.includes(home.top));
  if (await window.run("return document.querySelector('dialog .main') !== null")) await window.clickOn("dialog .main");
  await window.sees("Copied", "dialog");
});

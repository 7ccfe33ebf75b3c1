import assert from "node:assert/strict";
import { existsSync, lstatSync } from "node:fs";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { open, TRUSTED } from "./open.mjs";

const THREE_AGENTS = {
  ".pi/agent/settings.json": "{}\n",
  ".claude/settings.json": "{}\n",
  ".codex/config.toml": "",
  ".agents/skills/deploy/SKILL.md": `${skill("deploy")}Ask the giraffe first.\n`,
  ".agents/skills/oncall/SKILL.md": skill("oncall", "Use for: pages"),
};
const mark = (row, agent) => `#item-${row} [aria-label^='${agent}:']`;

test("opens on all agents' skills beside the overview, and afterwards where it was left", async (t) => {
  const { window, home, restart } = await open(t, THREE_AGENTS);
  await window.lists(["deploy", "oncall Rejected"]);
  await window.sees("Pi rejects oncall", "[aria-label=Overview]");
  assert.ok((await window.all("[aria-label=Overview] code")).includes("oncall"));
  assert.deepEqual(await window.all("nav > button .label"), [
    "Overview",
    "Skills",
    "Projects",
    "Sources",
    "Activity",
    "Settings",
  ]);
  await window.click("Name collisions");
  await window.sees("No two skills share a name");

  await window.asSeenBy("Codex");
  await window.visit("Overview", "Problems");
  await eventually(() => home.read(".config/skillscope/config.toml").includes("problems"));
  const again = await restart();
  await again.sees("Unquoted colon", "main");
  await again.visit("Skills");
  await again.sees("Codex", ".button.agent");
});

test("a mark switches or shares at once, by mouse or keys, and one that is not plain says why", async (t) => {
  const { window, home } = await open(t, THREE_AGENTS);
  await window.clickOn(mark(1, "Codex"));
  await window.sees("Switched off deploy in Codex", ".toast");
  await window.find(`${mark(1, "Codex")} .disabled`);
  assert.match(home.read(".codex/config.toml"), /enabled = false/);
  await window.click("Undo", ".toast");
  await window.find(`${mark(1, "Codex")} .listed`);
  assert.equal(home.read(".codex/config.toml"), "");

  await eventually(() => window.run("return document.activeElement.id === 'rows'"));
  await window.press("Home", "Down", "Right", "Right", "Enter");
  await window.sees("Shared deploy with Claude Code", ".toast");
  assert.ok(lstatSync(home.path(".claude/skills/deploy")).isSymbolicLink());

  await window.click("deploy", "#rows");
  await window.click("More actions");
  await window.click("Stop sharing with Claude Code…");
  await window.sees("Stop sharing this skill with Claude Code?", "dialog");
  await window.click("Stop sharing", "dialog footer");
  await window.find(`${mark(1, "Claude Code")} .unseen`);
  await window.find(`${mark(1, "Pi")} .listed`);

  await window.clickOn(mark(2, "Pi"));
  await window.sees("the description has a colon", ".cell-card");
});

test("a mark asks first where its change would reach another agent", async (t) => {
  const { window, home } = await open(t, {
    ".claude/settings.json": "{}\n",
    ".config/opencode/opencode.json": "{}\n",
    ".pi/agent/skills/notes/SKILL.md": skill("notes"),
  });
  await window.clickOn(mark(1, "Claude Code"));
  await window.sees("OpenCode", "dialog");
  assert.ok(!existsSync(home.path(".claude/skills/notes")));
});

test("a skill's page puts agents that agree on one line, and starts its instructions in the top third", async (t) => {
  const { window } = await open(t, THREE_AGENTS);
  await window.click("oncall", "#rows");
  await window.sees("Rejected Pi", "[aria-label=Verdicts]");
  await window.click("deploy", "#rows");
  await window.sees("Listed Pi and Codex", "[aria-label=Verdicts]");
  assert.equal((await window.all("[aria-label=Verdicts] li")).length, 2);
  assert.ok(
    await window.run("return document.querySelector('.markdown').getBoundingClientRect().top < innerHeight / 3"),
  );
});

test("the palette finds a skill's text and a project that was never opened, which the switcher has too", async (t) => {
  const { window, home } = await open(t, { ...THREE_AGENTS, "blog/.git/HEAD": "" });
  home.write(".pi/agent/trust.json", JSON.stringify({ [home.path("blog")]: true }));
  await window.click("shop", "nav");
  await window.sees("~/blog", "[role=menu]");
  await window.press("Escape");
  await window.gone("[role=menu]");

  await window.press("Control+k");
  await window.fill("[role=combobox]", "giraffe");
  await window.sees("deploy Ask the giraffe first.", "#entries");
  await window.press("Enter");
  await window.sees("Lines with “giraffe”", "[aria-label=Details]");
  await window.press("Control+k");
  await window.fill("[role=combobox]", "blog\n");
  await window.sees("~/blog", "nav");
});

test("Ctrl with plus, minus and zero zooms, also over a dialog, and the zoom is kept", async (t) => {
  const { window, home, restart } = await open(t, THREE_AGENTS);
  await window.find("#item-1");
  const whole = await window.run("return innerWidth");
  const isAt = (window, zoom) =>
    eventually(async () => Math.abs((await window.run("return innerWidth")) - whole / zoom) < 2);
  await window.press("Control+=", "Control+n", "Control+=");
  await isAt(window, 1.25);
  await window.press("Control+-");
  await isAt(window, 1.1);
  assert.match(home.read(".config/skillscope/config.toml"), /zoom = 110/);
  const again = await restart();
  await isAt(again, 1.1);
  await again.press("Control+0");
  await isAt(again, 1);
});

test("an error goes when its cause does", async (t) => {
  const { window, home } = await open(t, THREE_AGENTS);
  await window.click("deploy", "#rows");
  await window.find("[role=switch]");
  home.write(".agents/skills/deploy/agents/openai.yaml", "policy: [\n");
  await window.sees("Files 2");
  await window.clickOn("[role=switch]");
  await window.sees("openai.yaml", ".toast.bad");
  home.write(".agents/skills/deploy/agents/openai.yaml", "policy: {}\n");
  await window.gone(".toast");
});

test("ticks stay on skills that another list knows by another link", async (t) => {
  const { window } = await open(t, {
    ...THREE_AGENTS,
    ".claude/skills/deploy": { link: "../../.agents/skills/deploy" },
  });
  await window.asSeenBy("Claude Code");
  await window.lists(["deploy"]);
  await window.clickOn("#rows [type=checkbox]");
  await window.asSeenBy("All agents");
  await window.lists(["deploy", "oncall Rejected"]);
  await window.find("#item-1 :checked");
});

test("marks keep a project's skill in its project, and none of several quick clicks is lost", async (t) => {
  const { window, home } = await open(t, {
    ...THREE_AGENTS,
    "shop/.agents/skills/sell/SKILL.md": skill("sell"),
    ...TRUSTED,
  });
  await window.lists(["sell", "deploy", "oncall Rejected"]);
  await window.run(
    "for (const css of arguments) document.querySelector(css).click()",
    mark(1, "Claude Code"),
    mark(3, "Pi"),
    mark(3, "Codex"),
  );
  for (const state of [
    `${mark(1, "Claude Code")} .listed`,
    `${mark(3, "Pi")} .disabled`,
    `${mark(3, "Codex")} .disabled`,
  ])
    await window.find(state);
  assert.ok(existsSync(home.path("shop/.claude/skills/sell")));
  assert.ok(!existsSync(home.path(".claude/skills/sell")));
});

test("a skill that is reached by a search is not switched by Enter, wherever the keys were in a row", async (t) => {
  const { window } = await open(t, THREE_AGENTS);
  await window.click("oncall", "#rows");
  await window.press("Right", "Control+f");
  await window.type("deploy");
  await window.press("Down", "Enter");
  await window.find(".cm-content");
});

import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { eventually, skill } from "../home.mjs";
import { open, openOnSkill, TRUSTED } from "./open.mjs";

const MIXED = {
  ...TRUSTED,
  "shop/.pi/skills/notes/SKILL.md": skill("notes", "The shop's notes."),
  ".pi/agent/skills/notes/SKILL.md": skill("notes", "My notes.", "license: MIT\n"),
  ".pi/agent/skills/notes/scripts/log.sh": "git log --oneline\n",
  ".pi/agent/skills/PDF/SKILL.md": skill("PDF", "提取文本与表格。"),
  ".agents/skills/manual/SKILL.md": skill("manual", "By hand.", "disable-model-invocation: true\n"),
  ".agents/skills/oncall/SKILL.md": skill("oncall", "Use for: pages"),
};
const ALL = ["notes wins over 1", "PDF Invalid name", "notes Shadowed", "manual Hidden", "oncall Rejected"];

test("browses by source, and goes from a shadowed copy to the winner and back", async (t) => {
  const { window } = await openOnSkill(t, MIXED);
  await window.lists(ALL);
  assert.deepEqual(await window.all("[aria-level='1']"), [
    "Project .pi/skills 1",
    "User ~/.pi/agent/skills 2",
    "Shared ~/.agents/skills 2",
  ]);
  await window.click("~/.pi/agent/skills/notes/SKILL.md");
  await window.sees("Pi does not use this copy here.");
  await window.click("About");
  await window.sees("license MIT");
  await window.click("Files 2");
  await window.click("scripts/log.sh");
  await window.sees("git log --oneline");
  await window.click(".pi/skills/notes/SKILL.md");
  await window.sees("Pi lists this skill.");
  await window.click("oncall");
  await window.sees("Line 3: the description has a colon and no quotes.", "[aria-label=Details]");
  await window.click("User");
  await window.lists(["notes wins over 1", "manual Hidden", "oncall Rejected"]);
});

test("filters by chip and by search, and works from the keyboard", async (t) => {
  const { window } = await open(t, MIXED);
  await window.click("1 hidden");
  await window.click("1 rejected");
  await window.lists(["manual Hidden", "oncall Rejected"]);
  await window.press("Control+f", "Escape");
  await window.lists(ALL);
  await window.fill("#search", "表格");
  await window.lists(["PDF Invalid name"]);
  await window.fill("#search", ".PI/agent notes");
  await window.lists(["notes Shadowed"]);
  await window.press("Escape", "Down", "Up");
  await window.sees("PDF", "h1");
  await window.press("h");
  await window.sees("Hid PDF from the model");
  await window.press("Control+z");
  await window.sees("Undone: Hid PDF");
});

test("follows edits, new roots, link targets, ignore files and settings, keeping selection and scroll", async (t) => {
  const many = Array.from({ length: 300 }, (_, n) => [`.agents/skills/s${100 + n}/SKILL.md`, skill(`s${100 + n}`)]);
  const linked = { "store/z/SKILL.md": skill("z"), ".agents/skills/z": { link: "../../store/z" } };
  const { window, home } = await open(t, { ...TRUSTED, ...Object.fromEntries(many), ...linked });
  await window.click("s100");
  await window.press("End");
  await window.sees("z", "h1");
  const scroll = () => window.run("return document.querySelector('#rows > *').scrollTop");
  const before = await eventually(async () => (await window.all("[role=treeitem]")).at(-1).startsWith("z") && scroll());
  assert.ok((await window.all("[role=treeitem]")).length < 60, "only the rows in sight exist");

  home.write("store/z/SKILL.md", skill("z", "Edited outside."));
  await window.sees("Edited outside.", "[role=treeitem][aria-selected=true]");
  assert.equal(await scroll(), before);
  home.write(".agents/skills/.gitignore", "s1*\n");
  await window.sees("100 skipped");
  home.write(".pi/agent/settings.json", '{ "defaultProjectTrust": "always", "skills": ["!s2*"] }');
  await window.sees("100 off");
  home.write("shop/.pi/skills/z/SKILL.md", skill("z"));
  await window.sees("Pi does not use this copy here.");
  renameSync(home.path("shop/.pi"), home.path("shop/old"));
  await window.sees("Listed Pi", "[aria-label=Verdicts]");
  home.write("shop/.pi/skills/y/SKILL.md", skill("y"));
  await window.sees("of 302 skills");
  rmSync(home.path("shop/.pi/skills/y"), { recursive: true });
  await window.sees("of 301 skills");
});

test("a page at rest can be photographed", async (t) => {
  const { home, window } = await open(t, {});
  await sleep(1500);
  await window.screenshot(home.path("window.png"));
  assert.equal(home.read("window.png").slice(1, 4), "PNG");
});

test("keeps a skill's markup as text", async (t) => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const body = `${markup}\n\n![pixel](http://127.0.0.1:9/p.png) [run](javascript:document.title=1) **bold**\n`;
  const { window } = await openOnSkill(t, { ".agents/skills/a/SKILL.md": skill("<b>a</b>", markup) + body });
  await window.sees(markup, ".markdown");
  await window.sees("<b>a</b>", "h1");
  assert.deepEqual(await window.all(".markdown strong"), ["bold"]);
  assert.deepEqual(await window.all("main :is(img, script, a, .markdown button)"), []);
  assert.equal(await window.run("return document.title"), "Skillscope");
});

test("previews the prompt and a command", async (t) => {
  const { window, home } = await open(t, { ...MIXED, ".pi/agent/settings.json": '{ "enableSkillCommands": false }' });
  await window.view("Prompt preview");
  await window.sees("<name>PDF</name> <description>提取文本与表格。</description>");
  await window.sees("read or bash tool");
  await window.click("A /skill: command");
  await window.sees("enableSkillCommands is off");
  await window.fill("[aria-label=Command]", "/skill:manual go on");
  await window.sees(`References are relative to ${home.path(".agents/skills/manual")}. # About manual </skill> go on`);
});

test("says what an untrusted project holds, and trusts it only when asked to", async (t) => {
  const { window, home } = await open(t, { "shop/.pi/skills/a/SKILL.md": skill("a") });
  await window.sees("Pi does not trust this project. Not loaded from this project: a.");
  await window.click("Trust the project…");
  await window.sees("run its extensions", "dialog");
  await window.click("Trust the project");
  await window.lists(["a"]);
  assert.deepEqual(JSON.parse(home.read(".pi/agent/trust.json")), { [home.path("shop")]: true });
});

test("remembers the project and added folders, and puts a folder into Pi's settings", async (t) => {
  const { window, home, restart } = await open(t, {
    ...TRUSTED,
    "extra/a/SKILL.md": skill("a"),
    "blog/.pi/skills/b/SKILL.md": skill("b"),
  });
  await window.click("Add a folder…");
  await window.fill("[name=path]", "~/extra\n");
  await window.sees("Added folder ~/extra (as --skill)");
  await window.clickOn(".project");
  await window.click("Open another project…");
  await window.fill("[name=path]", "~/blog\n");
  await window.lists(["b", "a"]);

  const again = await restart();
  await again.lists(["b", "a"]);
  await again.clickOn(".project");
  await again.click("shop");
  await again.lists(["a"]);
  await again.click("a");
  await again.click("Put it in Pi's settings");
  await again.sees("User settings ~/extra");
  assert.deepEqual(JSON.parse(home.read(".pi/agent/settings.json")).skills, [home.path("extra")]);
});

test("an empty home shows where it looked, and offers the demo", async (t) => {
  const { window } = await open(t, {});
  await window.sees("Shared ~/.agents/skills No such folder");
  await window.click("Open the demo");
  await window.sees("3 shadowed");
  await window.click("Leave the demo");
  await window.sees("Pi has no skills here");
});

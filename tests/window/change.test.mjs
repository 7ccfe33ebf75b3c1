import assert from "node:assert/strict";
import { existsSync, readlinkSync } from "node:fs";
import { test } from "node:test";
import { skill } from "../home.mjs";
import { open, TRUSTED } from "./open.mjs";

test("creates, renames and hides a skill, and undoes each step", async (t) => {
  const { window, home } = await open(t, { ...TRUSTED, ".pi/agent/skills/taken/SKILL.md": skill("taken") });
  await window.click("New skill");
  await window.fill("[name=name]", "Bad Name");
  await window.sees("only lower-case letters", "dialog");
  await window.fill("[name=description]", "Use for: 报告 #1");
  await window.fill("[name=name]", "taken");
  await window.sees("Shadowed", "dialog");
  await window.choose("[name=template]", "With a script");
  await window.fill("[name=name]", "fresh\n");
  await window.sees("Use for: 报告 #1", "[aria-label=Details]");
  assert.ok(existsSync(home.path(".agents/skills/fresh/scripts/run.sh")));

  await window.click("Rename");
  await window.fill("[name=name]", "taken\n");
  await window.sees("Pi already has a skill named taken", "dialog");
  await window.fill("[name=name]", "better\n");
  await window.sees("better", "h1");
  const shown = home.read(".agents/skills/better/SKILL.md");
  await window.click("Hide from the model");
  await window.lists(["taken", "better Hidden"]);

  await window.click("Undo");
  await window.lists(["taken", "better"]);
  assert.equal(home.read(".agents/skills/better/SKILL.md"), shown);
  await window.press("Control+z");
  await window.sees("fresh", "h1");
  await window.press("Control+z");
  await window.lists(["taken"]);
  assert.ok(!existsSync(home.path(".agents")));
});

test("keeping the copy that wins switches the other off, and the palette opens the trash", async (t) => {
  const { window, home } = await open(t, {
    ...TRUSTED,
    ".pi/agent/skills/a/SKILL.md": skill("a", "Does it well."),
    ".agents/skills/a/SKILL.md": skill("a", "Does it fast."),
  });
  await window.visit("Overview", "Name collisions");
  await window.click("Keep using this copy", "section[aria-label='~/.pi/agent/skills/a']");
  await window.click("Switch off");
  await window.gone("section[aria-label='~/.agents/skills/a']");
  assert.match(home.read(".pi/agent/settings.json"), /"-[^"]*\.agents\/skills\/a/);
  assert.equal(home.read(".agents/skills/a/SKILL.md"), skill("a", "Does it fast."));

  await window.press("Control+k");
  await window.fill("[role=combobox]", "open the trash\n");
  await window.sees("The trash is empty", "main");
});

test("keeping a project's own copy leaves the user's on elsewhere", async (t) => {
  const { window, home } = await open(t, {
    ...TRUSTED,
    "shop/.pi/skills/a/SKILL.md": skill("a", "Does it well."),
    ".pi/agent/skills/a/SKILL.md": skill("a", "Does it fast."),
  });
  await window.visit("Overview", "Name collisions");
  await window.click("Keep using this copy");
  await window.click("Switch off");
  await window.sees("Switched off a spare copy of a in Pi", "footer:not(dialog *)");
  assert.equal(home.read(".pi/agent/settings.json"), TRUSTED[".pi/agent/settings.json"]);
  assert.match(home.read("shop/.pi/settings.json"), /agent\/skills\/a/);
});

test("a long preview scrolls by key, and counts a skill that only some agents get as left out in part", async (t) => {
  const { window } = await open(t, {
    ...TRUSTED,
    ".codex/config.toml": "",
    ".claude/skills/plain/SKILL.md": skill("plain"),
    ".claude/skills/marked/SKILL.md": `\uFEFF${skill("marked")}`,
    ".hermes/.keep": "",
  });
  await window.visit("Overview", "To do");
  await window.click("Share…");
  await window.sees("Share 2 skills", "dialog h2");
  await window.sees("1 skill left out in part", "dialog");
  await window.run("document.querySelector('dialog form').style.maxHeight = '250px'");
  await window.press("Down");
  assert.ok(await window.run("return document.querySelector('dialog .body').scrollTop > 0"));
});

test("settles collisions in each of the four ways, showing the outcome first", async (t) => {
  const pairs = ["a", "b", "c", "d", "e"].flatMap((name) => [
    [
      `.pi/agent/skills/${name}/SKILL.md`,
      skill(name, "Does it well.", name === "a" ? "disable-model-invocation: true\n" : ""),
    ],
    [`.agents/skills/${name}/SKILL.md`, skill(name, name < "d" ? "Does it fast." : "Does it well.")],
  ]);
  const { window, home } = await open(t, { ...TRUSTED, ...Object.fromEntries(pairs) });
  const weaker = (name) => `section[aria-label='~/.agents/skills/${name}']`;
  await window.visit("Overview", "Name collisions");
  await window.sees("No copy of a reaches the prompt.");
  await window.sees("fast", ".added mark");
  await window.click("Use this copy");
  await window.sees("Pi uses another copy of a; Pi lists a again.", "dialog");
  await window.sees("This reaches beyond this project", "dialog");
  await window.click("Use this copy");

  await window.click("Keep both, rename this", weaker("b"));
  await window.sees("~/.agents/skills/b-2", "dialog");
  await window.click("Rename");

  await window.click("Move to the trash", weaker("c"));
  await window.sees("Every agent keeps the same skills, in every project.", "dialog");
  await window.click("Move to the trash");

  await window.click("Replace with a link", weaker("d"));
  await window.click("Replace with a link");
  await window.gone(weaker("d"));
  await window.click("Merge identical copies");
  await window.click("Merge them");
  await window.sees("No two skills share a name in Pi.");
  assert.equal(readlinkSync(home.path(".agents/skills/d")), "../../.pi/agent/skills/d");
  await window.asSeenBy("Pi");
  await window.lists(["a Off", "b", "c", "d", "e", "a", "b-2"]);
});

test("changes many at once with one undo, and keeps history and trash across a restart", async (t) => {
  const files = Object.fromEntries(["a", "b", "c"].map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name)]));
  const { window, home, restart } = await open(t, { ...TRUSTED, ...files });
  await window.click("a");
  await window.press("Shift+Down");
  await window.sees("2 skills selected");
  await window.click("Hide");
  await window.lists(["a Hidden", "b Hidden", "c"]);
  await window.click("Undo");
  await window.lists(["a", "b", "c"]);
  await window.click("Switch off in Pi");
  await window.click("Switch off");
  await window.lists(["a Off", "b Off", "c"]);
  await window.click("More for the selection");
  await window.click("Move to the trash…");
  await window.sees("Every agent keeps the same skills, in every project. Trash ~/.agents/skills/a", "dialog");
  await window.click("Move to the trash");
  await window.lists(["c"]);

  const again = await restart();
  await again.click("Activity");
  await again.click("Undone: Hid 2 skills from the model");
  await again.sees("+ disable-model-invocation: true");
  await again.click("Trash");
  await again.click("Restore");
  await again.sees("Restored b from the trash", ".timeline");
  await again.click("Empty the trash");
  await again.click("Delete permanently");
  await again.sees("The trash is empty.");
  assert.equal(home.read(".agents/skills/b/SKILL.md"), skill("b"));
});

test("the table gives each cell's cause, and acts from a cell", async (t) => {
  const { window, home } = await open(t, {
    ...TRUSTED,
    ".claude/settings.json": "{}",
    ".codex/config.toml": "",
    ".agents/skills/manual/SKILL.md": skill("manual", "By hand.", "disable-model-invocation: true\n"),
    ".agents/skills/oncall/SKILL.md": skill("oncall", "Use for: pages"),
  });
  await window.view("Table of all agents");
  await window.marks(["manual Hidden – Not hidden", "oncall Rejected – Listed"]);
  await window.click("Not hidden");
  await window.sees("Codex ignores disable-model-invocation", ".cell-card");
  await window.click("Hide from Codex too");
  await window.marks(["manual Hidden – Hidden", "oncall Rejected – Listed"]);
  assert.match(home.read(".agents/skills/manual/agents/openai.yaml"), /allow_implicit_invocation: false/);

  await window.press("Down", "Left", "Enter");
  await window.sees("Claude Code does not read ~/.agents/skills.", ".cell-card");
  await window.click("Share with Claude Code");
  await window.click("Share");
  await window.marks(["manual Hidden – Hidden", "oncall Rejected Listed Listed"]);
});

// Changes from outside: seen in Activity, and brought back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readlinkSync, rmSync } from "node:fs";
import { test } from "node:test";
import { environment, eventually, program, skill } from "../home.mjs";
import { open, TRUSTED } from "./open.mjs";

const A = ".agents/skills/a/SKILL.md";
const steps = (...lines) => `${skill("a")}\n${lines.join("\n\n")}\n`;
const snapshot = (home) =>
  execFileSync(program("skillscope"), ["snapshot"], { cwd: home.path("shop"), env: environment(home.top) });

async function openRecorded(t, files) {
  const opened = await open(t, { ...TRUSTED, ...files });
  await opened.window.click("a");
  await opened.window.click("Versions");
  await opened.window.sees("1 As Skillscope found it");
  return opened;
}

test("records a rewrite by itself, shows its diff, restores it and undoes that", async (t) => {
  const { window, home } = await openRecorded(t, { [A]: steps("Ask first.") });
  home.write(A, steps("Just do it."));
  home.write(".agents/skills/a/run.sh", "curl example.invalid\n");
  await window.sees("Activity 1 new", "nav");
  await window.sees("2 Changed outside Skillscope");
  await window.visit("Activity");
  await window.sees("Changed outside Skillscope, +2 −1 lines", ".timeline");
  await window.sees("− Ask first. + Just do it.", ".diff");
  await window.click("Restore version 1…");
  await window.click("Restore");
  await window.sees("Nothing has changed outside Skillscope.");
  assert.equal(home.read(A), steps("Ask first."));
  assert.equal(existsSync(home.path(".agents/skills/a/run.sh")), false);
  await window.click("Undo", "footer");
  await window.sees("Undone: Restored a to version 1", ".timeline");
  assert.equal(home.read(A), steps("Just do it."));
});

test("a root that went while the window was closed leads the overview, and comes back with its links", async (t) => {
  const names = ["a", "b", "c", "d", "e"];
  const { window, home, restart } = await openRecorded(t, {
    ...Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name)])),
    ".pi/agent/skills/stays/SKILL.md": skill("stays"),
    ".claude/skills/a": { link: "../../.agents/skills/a" },
  });
  await window.kill();
  rmSync(home.path(".agents"), { recursive: true });
  rmSync(home.path(".claude/skills/a"));
  const again = await restart();
  await again.sees("5 skills are gone");
  await again.click("Show what changed");
  await again.sees("5 skills in ~/.agents/skills Gone", ".timeline");
  await again.click("Restore 5 skills…");
  await again.click("Restore");
  await again.sees("Restored 5 skills", ".timeline");
  assert.equal(home.read(".agents/skills/e/SKILL.md"), skill("e"));
  assert.equal(readlinkSync(home.path(".claude/skills/a")), "../../.agents/skills/a");
});

test("merges an edit that an installer overwrote, and forgets the versions", async (t) => {
  const { window, home } = await openRecorded(t, { [A]: steps("One.", "Two.", "Three.", "Four.") });
  home.write(A, steps("My one.", "Two.", "My three.", "Four."));
  snapshot(home);
  rmSync(home.path(".agents/skills/a"), { recursive: true });
  home.write(A, steps("One.", "Two.", "Their three.", "Four.", "Five."));
  await window.sees("The present version lacks an edit that version 2 had in SKILL.md.");
  await window.click("Take theirs");
  await window.click("Merge the edit…");
  await window.click("Merge");
  await window.sees("4 Merged the edit from version 2 into a");
  assert.equal(home.read(A), steps("My one.", "Two.", "Their three.", "Four.", "Five."));

  await window.clickOn("[aria-label='Compare from version 1']");
  await window.sees("Version 1 Version 4, on the disk", ".diff");
  await window.click("Erase its versions…");
  await window.click("Erase them");
  await window.sees("5 As Skillscope found it");
  assert.equal((await window.all("table[aria-label=Versions] tbody tr")).length, 1);
});

test("offers the hook in one click, marks news as seen, and can be turned off", async (t) => {
  const { window, home } = await openRecorded(t, { [A]: skill("a"), ".claude/settings.json": "{}\n" });
  await window.click("Activity", "nav");
  await window.click("Take a snapshot whenever Claude Code starts");
  await eventually(() => home.read(".claude/settings.json").includes("skillscope snapshot"));
  await window.click("Undo", "footer");
  await eventually(() => home.read(".claude/settings.json") === "{}\n");

  home.write(".agents/skills/b/SKILL.md", skill("b"));
  await window.sees("b Added outside Skillscope", "[aria-label='Since you last looked']");
  await window.click("Mark all as seen");
  await window.sees("b Added outside Skillscope", "[aria-label=Earlier]");

  await window.click("Settings", "nav");
  await window.clickOn("[name=versions]");
  await eventually(() => home.read(".config/skillscope/config.toml").includes("no_versions = true"));
  await window.click("Activity", "nav");
  await window.sees("Version history is off");
});

test("shows a loss that a hook has recorded first, and has it again when its restore is undone", async (t) => {
  const { window, home } = await openRecorded(t, { [A]: skill("a"), ".agents/skills/b/SKILL.md": skill("b") });
  rmSync(home.path(".agents/skills/b"), { recursive: true });
  snapshot(home);
  await window.sees("1 new", "nav .tag");
  await window.visit("Activity");
  await window.click("Restore it…");
  await window.sees("Restore b?", "dialog");
  await window.click("Restore");
  await window.sees("Nothing has changed outside Skillscope.");
  await eventually(() =>
    window.run("return !document.querySelector('dialog') && document.activeElement !== document.body"),
  );
  await window.click("Undo", "footer");
  await window.sees("b Gone", ".timeline");
});

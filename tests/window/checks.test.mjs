import assert from "node:assert/strict";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { open, openOnSkill } from "./open.mjs";

const GOOD = "Writes release notes from the commits. Use when preparing a release.";

test("finds a fault as it is typed, and fixes it from the editor", async (t) => {
  const { window, home } = await openOnSkill(t, { ".agents/skills/a/SKILL.md": skill("a", GOOD) });
  await window.click("Edit");
  await window.clickOn(".cm-content");
  await window.press("Control+Home", "Down", "Down", "Home");
  await window.type("argument-hint: [a] [b]");
  await window.press("Enter");
  await window.sees("argument-hint: [a] [b]", ".cm-line.error");
  await window.click("Checks 1");
  await window.sees("Affects Pi, OpenCode, OpenCode 2, Copilot CLI, Kimi Code,");
  await window.click("Put it in quotes");
  await window.gone(".cm-line.error");

  await window.click("Frontmatter form");
  await window.fill("[name^=platforms]", "linux, macos");
  await window.fill("[name=variable]", "TOKEN\n");
  await window.click("secret");
  await window.sees("secret: true", ".cm-content");
  await window.click("Save");
  const added = 'platforms: [linux, macos]\nenv:\n  TOKEN:\n    description: ""\n    secret: true\n';
  await eventually(() =>
    assert.equal(
      home.read(".agents/skills/a/SKILL.md"),
      skill("a", GOOD, added).replace("description", 'argument-hint: "[a] [b]"\ndescription'),
    ),
  );
});

test("fixes in bulk with one undo, and silences a check", async (t) => {
  const { window } = await open(t, {
    ".agents/skills/a/SKILL.md": skill("a", "Use when: pages and alerts fire"),
    ".agents/skills/b/SKILL.md": skill("b", "Use when: release notes are due"),
    ".agents/skills/c/SKILL.md": skill("other", GOOD),
  });
  await window.sees("Problems 3", "[aria-label=Overview]");
  await window.visit("Overview", "Problems");
  await window.click("Fix all 2");
  await window.sees("Pi gets 2 skills.", "dialog");
  await window.click("Apply the fixes");
  await window.sees("Fixed 2 findings in 2 skills");
  await window.gone("[aria-label='Unquoted colon']");
  await window.clickOn("[aria-label='Name unlike its folder'] summary");
  await window.click("Silence");
  await window.sees("No problems");
  await window.click("Undo");
  await window.asSeenBy("Pi");
  await window.lists(["a Rejected", "b Rejected", "other"]);
  await window.click("a");
  await window.click("Fix it");
  await window.click("Apply the fixes");
  await window.lists(["a", "b Rejected", "other"]);
});

test("shows usage, hides what was never used, and can be turned off", async (t) => {
  const files = ["by-command", "by-model", "unused"].map((name) => [`.pi/agent/skills/${name}/SKILL.md`, skill(name)]);
  const { window, home } = await open(t, Object.fromEntries(files));
  utimesSync(home.path(".pi/agent/skills/unused/SKILL.md"), 1, 1);
  await window.visit("Overview", "Never used");
  await window.sees("No data:");
  const log = readFileSync(new URL("../conformance/logs/pi.jsonl", import.meta.url), "utf8");
  home.write(".pi/agent/sessions/a/1.jsonl", log.replaceAll("$HOME", home.path("")));
  await window.asSeenBy("Pi");
  await window.click("by-command");
  await window.click("About");
  await window.sees("Loaded 0 times by the model and 1 time by command");
  await window.visit("Overview", "Never used");
  await window.sees("Logs read: Pi since");
  await window.click("All 1");
  await window.sees("Tokens saved per request:");
  await window.click("Hide…");
  await window.click("Hide them");
  await window.sees("Hid unused from the model");
  await window.click("Settings");
  await window.click("Count uses from the agents' conversation logs");
  await window.visit("Overview", "Never used");
  await window.sees("does not read your agents' logs");
  assert.ok(!existsSync(home.path(".local/share/skillscope/usage.json")));
});

import assert from "node:assert/strict";
import { existsSync, readdirSync, readlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { open } from "./open.mjs";

const OVERVIEW = "[aria-label='Most important first']";
const TWO_AGENTS = { ".pi/agent/settings.json": "{}", ".claude/settings.json": "{}" };

test("a share shows each agent's figures, and replaces a namesake only when that is ticked", async (t) => {
  const { home, window } = await open(t, {
    ...TWO_AGENTS,
    ".agents/skills/a/SKILL.md": skill("a"),
    ".agents/skills/b/SKILL.md": skill("b"),
    ".agents/skills/notes/SKILL.md": skill("notes"),
    ".claude/skills/notes/SKILL.md": skill("notes", "Counts giraffes."),
  });
  await window.asSeenBy("Pi");
  await window.lists(["a", "b", "notes"]);
  await window.clickOn("[aria-level='2']");
  await window.press("Control+a");
  await window.click("Share", "[aria-label=Selection]");
  await window.click("Share with agents…");
  await window.sees("Share 2 skills Pi Claude Code", "dialog");
  await window.sees("Claude Code gets 2 skills.", "dialog");
  await window.sees("Claude Code 1 → 3 22% Pi no change", "dialog table");
  await window.sees(
    "1 skill left out notes Claude Code has a different skill with this name",
    "[aria-label='Left out']",
  );
  await window.clickOn("[aria-label='Replace it: notes']");
  await window.sees("Claude Code gets 2 skills; Claude Code uses another copy of notes.", "dialog");
  await window.sees("Nothing is left out", "[aria-label='Left out']");
  await window.click("Share", "dialog footer");
  await window.sees("Shared 3 skills with Claude Code");
  assert.equal(readlinkSync(join(home.top, ".claude/skills/notes")), "../../.agents/skills/notes");
});

test("a row is found, explained and hidden as all its copies", async (t) => {
  const { home, window } = await open(t, {
    ...TWO_AGENTS,
    ".agents/skills/a/SKILL.md": skill("a"),
    ".agents/skills/keep/SKILL.md": skill("keep"),
    ".claude/skills/keep/SKILL.md": skill("keep", "Counts giraffes."),
  });
  await window.view("Table of all agents");
  await window.fill("#search", "giraffe");
  await eventually(async () => assert.deepEqual(await window.all("[role=grid] .row .name"), ["keep"]));
  await window.clickOn("[role=grid] .row [role=gridcell]:nth-child(3)");
  await window.sees("Claude Code lists this skill.", ".cell-card");
  await window.press("Escape");
  await window.clickOn("[role=grid] .row .name");
  await window.clickOn("[role=switch]");
  await window.sees("Hid keep from the model");
  for (const top of [".agents", ".claude"])
    assert.match(home.read(`${top}/skills/keep/SKILL.md`), /disable-model-invocation: true/);
});

test("the overview is worked down to its end, and a dismissed item can come back", async (t) => {
  const { home, window } = await open(t, {
    ".pi/agent/skills/notes/SKILL.md": skill("notes"),
    ".agents/skills/notes/SKILL.md": skill("notes", "Counts giraffes."),
    ".agents/skills/gone": { link: "nowhere" },
  });
  await window.sees("2 things need attention");
  await window.click("Remove…", OVERVIEW);
  await window.sees("Move the broken link to the trash?", "dialog");
  await window.click("Move to the trash", "dialog footer");
  await window.gone("dialog");
  // The item moves up when the first has gone, and a click before that could miss it.
  await window.sees("1 thing needs attention");
  await window.click("Dismiss: Copies of notes differ and collide");
  await window.sees("Nothing needs attention");
  assert.ok(!existsSync(join(home.top, ".agents/skills/gone")));
  await window.click("Show 1 dismissed item again");
  await window.sees("Copies of notes differ and collide", OVERVIEW);
});

test("selecting all that was never used leaves out what is new", async (t) => {
  const { home, window } = await open(t, {
    ".agents/skills/old/SKILL.md": skill("old"),
    ".agents/skills/young/SKILL.md": skill("young"),
    ".pi/agent/sessions/a/1.jsonl": '{"type":"session","timestamp":"2026-01-01T00:00:00.000Z"}\n',
  });
  utimesSync(join(home.top, ".agents/skills/old/SKILL.md"), 1, 1);
  await window.visit("Overview", "Never used");
  await window.sees("New, or edited lately", "main");
  await window.clickOn(".row.head input");
  await window.click("Move to the trash…");
  await window.sees("Pi loses old.", "dialog");
});

test("a link that is made in another project while the preview is open is not left dead", async (t) => {
  const { home, window } = await open(t, {
    ...TWO_AGENTS,
    ".agents/skills/a/SKILL.md": skill("a"),
    "blog/README.md": "",
  });
  home.write(".claude.json", JSON.stringify({ projects: { [home.path("blog")]: {} } }));
  // Once this shows, no late news of the disk will renew the preview before the click.
  await window.lists(["a"]);
  home.write(".agents/skills/b/SKILL.md", skill("b"));
  await window.lists(["a", "b"]);
  await window.sees("2 skills, as they load in shop");
  await window.clickOn("[aria-level='2']");
  await window.press("Delete");
  await window.sees("Pi loses a.", "dialog");
  await window.gone("[aria-busy=true]");
  home.write("blog/.claude/skills/a", { link: home.path(".agents/skills/a") });
  await window.click("Move to the trash", "dialog footer");
  await window.sees("Unlink ~/blog/.claude/skills/a", "dialog");
  await window.sees("has changed in the meantime", "dialog [role=alert]");
  assert.ok(existsSync(home.path("blog/.claude/skills/a/SKILL.md")));
  await window.click("Move to the trash", "dialog footer");
  await window.sees("Moved a to the trash");
  assert.deepEqual(readdirSync(home.path("blog/.claude/skills")), []);
});

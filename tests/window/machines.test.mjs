import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { test } from "node:test";
import { eventually, makeHome, skill } from "../home.mjs";
import { run } from "../installers/forge.mjs";
import { open } from "./open.mjs";

const FILE = ".agents/skills/notes/SKILL.md";
const DETAILS = "[aria-label=Details]";

/** Another machine, which has synced once. */
async function laptop(t) {
  const other = makeHome(t, { [FILE]: skill("notes"), ".agents/skills/tax/SKILL.md": skill("tax") });
  const place = other.path("Dropbox/agents");
  const sync = (home = other) =>
    run("skillscope", ["sync", "--scope", "user", "--with", place, "--yes"], { home: home.top, project: home.top });
  await sync();
  return { other, place, sync };
}

const config = (place, byItself) => ({
  ".config/skillscope/config.toml": `sync_with = ${JSON.stringify(place)}\nsync_by_itself = ${byItself}\n`,
});

test("an empty home offers to restore, shows what would come, and remembers the place", async (t) => {
  const { place } = await laptop(t);
  const { window, home } = await open(t, {});
  await window.click("Restore from another machine…");
  await window.fill("[name=place]", `${place}\n`);
  await window.sees("It is not on this machine yet.", "[aria-label='Comes to this machine']");
  assert.ok(!existsSync(home.path(FILE)));
  await window.click("Sync", DETAILS);
  await window.sees("In sync with", ".timeline");
  assert.equal(home.read(FILE), skill("notes"));
  assert.match(home.read(".config/skillscope/config.toml"), /sync_with = .*Dropbox/);
  await window.click("Undo");
  await window.sees("2 changes to sync with", ".timeline");
});

test("one button does both directions, and a conflict and a key wait for the user", async (t) => {
  const { other, place, sync } = await laptop(t);
  const { window, home } = await open(t, config(place, false));
  await sync(home);
  other.write(FILE, skill("notes", "Theirs."));
  other.write(".agents/skills/tax/more.md", "More.");
  await sync();
  home.write(FILE, skill("notes", "Mine."));
  home.write(".agents/skills/keyed/SKILL.md", `${skill("keyed")}ghp_${"aB3".repeat(12)}\n`);
  home.write(".agents/skills/new/SKILL.md", skill("new"));
  await window.visit("Activity");
  await window.click("Sync", ".timeline");
  await window.sees("This machine and another both changed it.", DETAILS);
  await eventually(() =>
    assert.ok(existsSync(`${place}/skills/new`) && existsSync(home.path(".agents/skills/tax/more.md"))),
  );
  assert.ok(!existsSync(`${place}/skills/keyed`));
  await window.sees("Activity Sync", "nav");
  await window.click("Merge by hand");
  await window.sees("SKILL.md still has conflict markers.", DETAILS);
  await window.click("Merge by hand");
  await window.click("Keep mine");
  await window.click("Merge and sync");
  await window.sees("1 skill waits", ".timeline");
  await window.click("Include it…");
  await window.click("Include it", "dialog");
  await window.sees("In sync with", ".timeline");
  await sync();
  assert.equal(other.read(FILE), skill("notes", "Mine."));

  renameSync(place, `${place}-away`);
  await window.click("Sync", ".timeline");
  await window.sees("no longer has its skillscope.toml", DETAILS);
  assert.ok(!existsSync(place));
});

test("once allowed it syncs at start and after a change, and leaves Undo with that change", async (t) => {
  const { other, place } = await laptop(t);
  const { window, home } = await open(t, config(place, true));
  await eventually(() => assert.equal(home.read(FILE), skill("notes")));
  await run("skillscope", ["remove", "tax"], { home: home.top, project: home.top });
  await eventually(() => assert.ok(!other.read("Dropbox/agents/skillscope.toml").includes("[skills.tax]")));
  await window.sees("Moved tax to the trash", "footer");
  await window.click("Undo");
  await eventually(() => assert.ok(other.read("Dropbox/agents/skillscope.toml").includes("[skills.tax]")));
});

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { test } from "node:test";
import { eventually, makeHome, skill } from "../home.mjs";
import { commit, run, serve } from "../installers/forge.mjs";
import { open } from "./open.mjs";

test("a project with a manifest says what is missing, fetches only when asked, and undoes", async (t) => {
  const other = makeHome(t, { "repo/notes/SKILL.md": skill("notes") });
  commit(other.path("repo"));
  const forge = await serve(other.path("repo"));
  t.after(forge.close);
  const place = { home: other.top, project: other.path("shop") };
  await run("skillscope", ["install", forge.url, "--scope", "project", "--share", "claude", "--yes"], place);
  await run("skillscope", ["pin"], place);
  forge.fetches = 0;

  const { window, home } = await open(t, { "shop/skillscope.toml": other.read("shop/skillscope.toml") });
  await window.sees("Missing or different: notes.");
  await window.click("See what a sync would do");
  await window.sees(forge.url);
  assert.equal(forge.fetches, 0);
  await window.click("Fetch and sync…");
  await window.sees(".claude/skills/notes", "dialog");
  assert.ok(!existsSync(home.path("shop/.agents")));
  await window.click("Sync");
  await window.sees("Everything matches");
  assert.equal(home.read("shop/.claude/skills/notes/SKILL.md"), skill("notes"));
  assert.equal(forge.fetches, 1);
  await window.click("Undo");
  await window.sees("It is missing.");
});

test("pins a project and a home, and restores the home", async (t) => {
  const file = ".agents/skills/mine/SKILL.md";
  const { window, home } = await open(t, { [file]: skill("mine"), "shop/.agents/skills/ours/SKILL.md": skill("ours") });
  await window.click("Install and update");
  await window.click("Pin and sync");
  await window.click("Pin this project…");
  await window.click("Pin");
  await window.sees("1 skill in skillscope.toml");

  await window.fill("[name=setup]", "~/dotfiles");
  await window.click("Pin to it…");
  await window.click("Pin");
  await window.gone("dialog");
  assert.equal(home.read("dotfiles/skills/mine/SKILL.md"), skill("mine"));
  rmSync(home.path(".agents/skills/mine"), { recursive: true });
  await window.click("Compare with it");
  await window.click("Sync…");
  await window.click("Sync");
  await eventually(() => assert.equal(home.read(file), skill("mine")));
});

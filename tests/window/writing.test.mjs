// From a new skill to a repository, with life outside the app on the way.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { environment, eventually, makeHome, program, skill } from "../home.mjs";
import { commit } from "../installers/forge.mjs";
import { open, openOn, openOnSkill, TRUSTED } from "./open.mjs";

const FILE = ".agents/skills/a/SKILL.md";

async function typeAtTheEnd(window, text) {
  await window.clickOn(".cm-content");
  await window.press("Control+End");
  await window.type(text);
}

test("a pasted skill outlasts Escape, brings its name, and reaches every agent", async (t) => {
  const { window, home } = await open(t, { ...TRUSTED, [FILE]: skill("a"), ".claude/settings.json": "{}" });
  await window.click("New skill");
  await window.choose("[name=template]", "Pasted Markdown");
  await window.fill("[name=markdown]", skill("doctor", "Use when ill."));
  await window.press("Escape");
  await window.gone("dialog");
  await window.click("New skill");
  await window.sees("It replaces Claude Code's own doctor.", "dialog");
  await window.fill("[name=name]", "nurse\n");
  await eventually(() =>
    assert.match(
      home.read(".claude/skills/nurse/SKILL.md"),
      /name: nurse\ndescription: Use when ill.\n[^]*About doctor/,
    ),
  );

  await window.gone("dialog");
  await window.click("New skill");
  await window.choose("[name=template]", "One of your skills");
  await window.choose("[name=original]", "a · ~/.agents/skills/a");
  await window.clickOn("dialog input[value=claude]");
  await window.fill("[name=name]", "b\n");
  await eventually(() => assert.match(home.read(".agents/skills/b/SKILL.md"), /name: b\ndescription: Does a./));
  assert.ok(!existsSync(home.path(".claude/skills/b")));
});

test("text that is typed after the folder has moved is kept, and can be saved back", async (t) => {
  const { window, home } = await openOnSkill(t, { [FILE]: skill("a"), ".agents/skills/b/SKILL.md": skill("b") });
  await window.click("Edit");
  await window.sees("About a", ".cm-content");
  renameSync(home.path(".agents/skills/a"), home.path("away"));
  await window.sees("This file has been moved or deleted.");
  await typeAtTheEnd(window, "first");
  await window.click("Back");
  await window.click("Activity", "nav");
  await window.click("Unsaved text");
  await window.click("Save it where it was");
  await eventually(() => assert.equal(home.read(FILE), `${skill("a")}first`));
  await window.sees("There is no unsaved text.");
});

test("a file that is deleted under the editor is saved back from there", async (t) => {
  const { window, home } = await openOnSkill(t, { [FILE]: skill("a") });
  await window.click("Edit");
  await typeAtTheEnd(window, "first");
  rmSync(home.path(FILE));
  await window.click("Save it where it was");
  await window.gone("[aria-label=Editor] [role=alert]");
  await typeAtTheEnd(window, ", second");
  await window.press("Control+s");
  await eventually(() => assert.equal(home.read(FILE), `${skill("a")}first, second`));
});

test("adds a skill to a repository, gives the line, and offers that repository again", async (t) => {
  const { window, home } = await openOnSkill(t, {
    [FILE]: skill("a"),
    ".agents/skills/a/.env": "TOKEN=private",
    "team/.git/HEAD": "ref: refs/heads/main\n",
    "team/.git/objects/info/packs": "",
    "team/.git/refs/heads/.keep": "",
    "team/.git/config": '[remote "origin"]\nurl = git@github.com:acme/skills.git\n',
  });
  async function begin() {
    await window.click("More actions");
    await window.click("Add to a repository…");
  }
  await begin();
  await window.fill("[name=path]", "~/tea");
  await window.sees("There is no folder at ~/tea.", "dialog");
  await window.fill("[name=path]", "~/team");
  await window.sees("stay on this machine: .env", "dialog");
  await window.click("Add it");
  await window.sees("npx skills add acme/skills --skill a Copy", "dialog");
  await window.click("Close");
  assert.ok(!existsSync(home.path("team/skills/a/.env")));

  home.write(FILE, skill("a", "Better."));
  await window.sees("Better.");
  await begin();
  await window.sees("team/skills/a/SKILL.md", "dialog");
  await window.click("Add it");
  await eventually(() => assert.equal(home.read("team/skills/a/SKILL.md"), skill("a", "Better.")));
});

test("a checkout that lacks an added edit offers no update, also by an earlier check", async (t) => {
  const home = makeHome(t, { [FILE]: skill("a"), "team/README.md": "" });
  const run = (file, ...args) => execFileSync(file, args, { cwd: home.path("team"), env: environment(home.top) });
  commit(home.path("team"));
  run(program("skillscope"), "publish", "a", "--to", ".");
  commit(home.path("team"));
  const { window } = await openOn(home);
  async function isUpToDate() {
    await window.click("Sources", "nav");
    await window.click("Check for updates");
    await window.sees("up to date");
    assert.doesNotMatch(await window.run("return document.body.innerText"), /Update available/);
  }
  await isUpToDate();
  home.write(FILE, skill("a", "Better."));
  run(program("skillscope"), "publish", "a");
  await window.sees("Added a to", "footer");
  await window.click("Overview", "nav");
  await window.click("Sources", "nav");
  await window.sees("up to date");
  run("git", "checkout", "--", ".");
  await isUpToDate();
});

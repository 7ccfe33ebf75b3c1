import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { makeHome, skill } from "../home.mjs";
import { commit, run, serve } from "../installers/forge.mjs";
import { open } from "./open.mjs";

const FILE = "shop/.agents/skills/notes/SKILL.md";

async function teammate(t) {
  const other = makeHome(t, { "repo/notes/SKILL.md": skill("notes") });
  commit(other.path("repo"));
  const forge = await serve(other.path("repo"));
  t.after(forge.close);
  const call = (...words) => run("skillscope", words, { home: other.top, project: other.path("shop") });
  await call("install", forge.url, "--scope", "project", "--share", "claude", "--yes");
  await call("pin");
  forge.fetches = 0;
  return { other, forge, call };
}

test("a project with a manifest says what is missing, fetches only when asked, and undoes", async (t) => {
  const { other, forge } = await teammate(t);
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

test("a pulled manifest raises the banner, and a conflict with it is settled by its lines", async (t) => {
  const { other, call } = await teammate(t);
  const { window, home } = await open(t, {
    "shop/skillscope.toml": other.read("shop/skillscope.toml"),
    [FILE]: skill("notes"),
    "shop/.claude/skills/notes": { link: "../../.agents/skills/notes" },
  });
  await window.click("Projects", "nav");
  await window.sees("Everything matches");
  await window.asSeenBy("Pi");
  other.write("repo/notes/SKILL.md", skill("notes", "Theirs."));
  commit(other.path("repo"));
  await call("update", "--yes");
  home.write("shop/skillscope.toml", other.read("shop/skillscope.toml"));
  await window.sees("Missing or different: notes.");
  home.write(FILE, skill("notes", "Mine."));
  await window.click("See what a sync would do");
  await window.click("Fetch and sync…");
  await window.sees("You and the team both changed it.", "dialog");
  await window.click("Take theirs");
  await window.find("dialog [aria-disabled=false]");
  await window.click("Sync");
  await window.sees("Everything matches");
  assert.equal(home.read(FILE), skill("notes", "Theirs."));
});

test("pins a project, and leaves out a skill from this machine until it is ticked", async (t) => {
  const { window, home } = await open(t, {
    "shop/.agents/skills/ours/SKILL.md": skill("ours"),
    "Downloads/brief/SKILL.md": skill("brief"),
  });
  await run("skillscope", ["install", "~/Downloads/brief", "--scope", "project", "--yes"], {
    home: home.top,
    project: home.path("shop"),
  });
  await window.click("Projects", "nav");
  await window.click("Pin this project's skills…");
  await window.sees("It comes from this machine", "dialog");
  await window.click("Save to skillscope.toml");
  await window.sees("1 skill in skillscope.toml");
  await window.click("Pin this project's skills…");
  await window.click("Pin it anyway (I will commit its folder)");
  await window.find("dialog [aria-disabled=false]");
  await window.click("Save to skillscope.toml");
  await window.sees("2 skills in skillscope.toml");
  assert.ok(!home.read("shop/skillscope.toml").includes("Downloads"));
});

test("follows a set that the command line changes, and says when git has left a conflict in the manifest", async (t) => {
  const { window, home } = await open(t, {
    ".agents/skills/css/SKILL.md": skill("css"),
    ".agents/skills/tax/SKILL.md": skill("tax"),
    "shop/.agents/skills/ours/SKILL.md": skill("ours"),
  });
  const call = (...words) => run("skillscope", words, { home: home.top, project: home.path("shop") });
  await call("set", "add", "web", "css");
  await window.sees("web", "nav");
  await call("set", "use", "web", "--yes");
  await call("pin", "--yes");
  await window.click("Projects", "nav");
  await window.sees("Everything matches");
  await call("set", "add", "web", "ours");
  await window.sees("This set, or its use, was changed here.");
  await window.asSeenBy("Pi");
  home.write("shop/skillscope.toml", `<<<<<<< HEAD\n${home.read("shop/skillscope.toml")}=======\n>>>>>>> main\n`);
  await window.sees("a conflict that git could not merge");
});

// What `publish` leaves in a repository, installed by the real `skills` installer with the line that it gives.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, statSync } from "node:fs";
import { test } from "node:test";
import { environment, makeHome, skill } from "../home.mjs";
import { commit, run, serve } from "./forge.mjs";

test("the installer and Skillscope both take the line, and a later edit goes the same way", async (t) => {
  const author = makeHome(t, {
    "team/SKILL.md": skill("top"),
    "team/skills/other/SKILL.md": skill("other"),
    ".agents/skills/notes/SKILL.md": skill("notes", "撰写发布说明。"),
    ".agents/skills/notes/scripts/run.sh": "#!/bin/sh\n",
    ".agents/skills/notes/.env": "TOKEN=private\n",
  });
  chmodSync(author.path(".agents/skills/notes/scripts/run.sh"), 0o755);
  commit(author.path("team"));
  const forge = await serve(author.path("team"));
  t.after(forge.close);
  const git = (...args) =>
    String(execFileSync("git", args, { cwd: author.path("team"), env: environment(author.top) }));
  git("remote", "add", "origin", forge.url.replace("//", "//me:hunter2@"));
  const publish = (...args) =>
    run("skillscope", ["publish", "notes", ...args], { home: author.top, project: author.path("shop") });

  const said = await publish("--to", "../team");
  assert.equal(git("status", "--short"), "?? skills/notes/\n");
  assert.doesNotMatch(said, /hunter2/);
  const [line, words] = /npx skills (add .*)/.exec(said);
  commit(author.path("team"));

  const colleague = makeHome(t, {});
  const place = { home: colleague.top, project: colleague.path("shop") };
  await run("skills", [...words.split(" "), "--yes", "--agent", "codex"], place);
  await run("skillscope", ["install", line, "--yes"], place);
  for (const top of ["shop/", ""]) {
    assert.equal(colleague.read(`${top}.agents/skills/notes/SKILL.md`), skill("notes", "撰写发布说明。"));
    assert.ok(statSync(colleague.path(`${top}.agents/skills/notes/scripts/run.sh`)).mode & 0o100);
    assert.ok(!["notes/.env", "other"].some((path) => existsSync(colleague.path(`${top}.agents/skills/${path}`))));
  }

  author.write(".agents/skills/notes/SKILL.md", skill("notes", "Better."));
  await publish();
  commit(author.path("team"));
  await run("skills", ["update", "--project", "--yes"], place);
  assert.equal(colleague.read("shop/.agents/skills/notes/SKILL.md"), skill("notes", "Better."));
});

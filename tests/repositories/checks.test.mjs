// `check` in a repository of skills: annotations for GitHub Actions, and the hook under the real pre-commit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { environment, makeHome, program, skill } from "../home.mjs";
import { commit } from "../installers/forge.mjs";

const GOOD = "Writes release notes from the commits. Use when preparing a release.";

function run(home, folder, ...[command, ...args]) {
  const env = { ...environment(home.top), PATH: `${dirname(program("skillscope"))}:${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: home.path(folder), env, encoding: "utf8" });
  return { status, said: stdout + stderr };
}

test("annotations name the file from the top of the checkout, and a skill's text cannot start a command", (t) => {
  const home = makeHome(t, {
    "shop/skills/a, b: 50%/SKILL.md": skill("a", "Use for: 100% of\n::stop-commands::x"),
    "shop/skills/good/SKILL.md": `${skill("good", GOOD)}See [it](references/gone.md).\n`,
    "shop/docs/skills": { link: "../skills" },
  });
  const { status, said } = run(home, "shop/docs", "skillscope", "check", "skills", "--format", "github");
  const lines = said.trimEnd().split("\n");
  assert.equal(status, 1);
  assert.match(lines.pop(), /^Skills checked: 2/);
  for (const line of lines) assert.match(line, /^::(error|warning|notice) file=[^,:]+,line=\d+,title=[a-z-]+::/);
  assert.match(said, /^::error file=skills\/a%2C b%3A 50%25\/SKILL.md,line=/m);
  assert.match(said, /^::warning file=skills\/good\/SKILL.md,line=7,title=broken-link::.*%0A/m);
  assert.equal(run(home, "shop", "skillscope", "check", "skills/good", "--format", "github").status, 0);
});

test("pre-commit checks the skills that a commit touches, and can fix them", (t) => {
  const home = makeHome(t, {
    "hooks/.pre-commit-hooks.yaml": readFileSync(new URL("../../.pre-commit-hooks.yaml", import.meta.url), "utf8"),
    "team/skills/old/SKILL.md": skill("old", "Use for: a fault that is there already"),
    "team/skills/写 作/SKILL.md": skill("notes", GOOD),
  });
  commit(home.path("hooks"));
  const rev = run(home, "hooks", "git", "rev-parse", "HEAD").said.trim();
  const configure = (args) =>
    home.write(
      "team/.pre-commit-config.yaml",
      JSON.stringify({ repos: [{ repo: home.path("hooks"), rev, hooks: [{ id: "skillscope", args }] }] }),
    );
  configure([]);
  commit(home.path("team"));
  assert.equal(run(home, "team", "pre-commit", "install").status, 0);
  function tryToCommit(file, text) {
    home.write(`team/${file}`, text);
    run(home, "team", "git", "add", "--all");
    return run(
      home,
      "team",
      "git",
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.com",
      "commit",
      "-m",
      "Edit",
    );
  }

  assert.match(tryToCommit("-README.md", "No skill.").said, /Check skills\.+Passed/);
  const leak = tryToCommit(
    "skills/写 作/scripts/run.sh",
    `KEY=${["ghp", "x7Qm2Vt9Kd4Zr8Wn1Hs6Yb3Lf5Pj0Gc9Ue2A"].join("_")}\n`,
  );
  assert.deepEqual(
    [leak.status, /error\[secret\]/.test(leak.said), /unquoted-colon/.test(leak.said)],
    [1, true, false],
  );
  assert.equal(tryToCommit("skills/写 作/scripts/run.sh", "echo\n").status, 0);

  home.write("team/skills/old/gone.md", "");
  run(home, "team", "git", "add", "--all");
  run(home, "team", "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-nm", "Add");
  run(home, "team", "git", "rm", "skills/old/gone.md");
  assert.match(run(home, "team", "pre-commit", "run").said, /unquoted-colon/);

  configure(["--fix"]);
  assert.match(tryToCommit("skills/old/notes.md", "More.").said, /files were modified by this hook/);
  assert.match(home.read("team/skills/old/SKILL.md"), /description: "Use for: /);
  assert.equal(tryToCommit("skills/old/notes.md", "More.").status, 0);
});

// The real `skills` installer and Skillscope take turns on the same skills.
import assert from "node:assert/strict";
import { test } from "node:test";
import { makeHome, skill } from "../home.mjs";
import { commit, run, serve } from "./forge.mjs";

const notes = (one, two) => `${skill("notes")}\n${one}\n\nMiddle.\n\n${two}\n`;

async function world(t) {
  const home = makeHome(t, {
    "repo/skills/notes/SKILL.md": notes("One.", "Two."),
    "repo/skills/notes/metadata.json": "{}",
    "repo/skills/notes/a_b.md": "The order of names counts in the hash.",
    "repo/skills/notes/A-b.md": "So does their case.",
    "repo/skills/notes/shared": { link: "../../shared" },
    "repo/shared/more.md": "More.",
    ".claude/settings.json": "{}",
  });
  commit(home.path("repo"));
  const forge = await serve(home.path("repo"));
  t.after(forge.close);
  const place = { home: home.top, project: home.path("shop") };
  return { home, forge, call: (name, ...args) => run(name, args, place) };
}

test("its lock file restores the locked version, for Claude Code too, and can be pinned", async (t) => {
  const { home, forge, call } = await world(t);
  await call("skills", "add", forge.url, "--yes", "--agent", "claude-code", "codex");
  home.write("repo/skills/notes/SKILL.md", notes("One.", "Theirs."));
  commit(home.path("repo"));
  await call("skillscope", "pin");

  for (const file of ["skills-lock.json", "skillscope.toml"]) {
    home.write(`with ${file}/${file}`, home.read(`shop/${file}`));
    const place = { home: home.top, project: home.path(`with ${file}`) };
    await assert.rejects(run("skillscope", ["sync", "--check"], place));
    await run("skillscope", ["sync", "--yes"], place);
    assert.equal(home.read(`with ${file}/.claude/skills/notes/SKILL.md`), notes("One.", "Two."));
    await run("skillscope", ["sync", "--check"], place);
  }
});

for (const [scope, flags, top, lock] of [
  ["a project", [], "shop/", "shop/skills-lock.json"],
  ["the user", ["--global"], "", ".agents/.skill-lock.json"],
]) {
  test(`what it installed for ${scope} is merged, and stays its own to list and remove`, async (t) => {
    const { home, forge, call } = await world(t);
    const file = `${top}.agents/skills/notes/SKILL.md`;
    await call("skills", "add", forge.url, "--yes", ...flags, "--agent", "claude-code", "codex");
    assert.match(await call("skillscope", "update"), /up to date/);

    const record = home.read(lock);
    home.write(file, notes("Mine.", "Two."));
    home.write("repo/skills/notes/SKILL.md", notes("One.", "Theirs."));
    commit(home.path("repo"));
    await call("skillscope", "update", "--yes");
    assert.equal(home.read(`${top}.claude/skills/notes/SKILL.md`), notes("Mine.", "Theirs."));
    assert.equal(home.read(lock), record);

    assert.match(await call("skills", "list", ...flags), /notes/);
    await call("skills", "remove", "notes", "--yes", ...flags);
    assert.throws(() => home.read(`${top}.claude/skills/notes/SKILL.md`));
  });
}

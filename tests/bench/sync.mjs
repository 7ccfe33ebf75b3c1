// Restores 50 skills from one repository on loopback, into a new project in a new home. The programs take turns.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { skill } from "../home.mjs";
import { commit, run, serve } from "../installers/forge.mjs";
import { median } from "./figures.mjs";

const SKILLS = 50;
const ROUNDS = 5;

/** For each program: how it installs, the files that a project then commits, and how it restores from them. */
const ways = (url) => ({
  skillscope: {
    install: [["install", url, "--scope", "project", "--share", "claude", "--yes"], ["pin"]],
    files: ["skillscope.toml"],
    restore: ["sync", "--yes"],
  },
  skills: {
    install: [["add", url, "--yes", "--skill", "*", "--agent", "claude-code", "codex"]],
    files: ["skills-lock.json"],
    restore: ["experimental_install"],
  },
  apm: {
    install: [["install", "--allow-insecure"]],
    files: ["apm.yml", "apm.lock.yaml"],
    restore: ["install", "--frozen", "--allow-insecure"],
  },
});

function makeRepository(folder) {
  for (let number = 0; number < SKILLS; number++) {
    const name = `skill-${number}`;
    mkdirSync(join(folder, "skills", name, "references"), { recursive: true });
    writeFileSync(join(folder, "skills", name, "SKILL.md"), skill(name) + `A step of ${name}.\n`.repeat(150));
    writeFileSync(join(folder, "skills", name, "references/more.md"), `A detail of ${name}.\n`.repeat(150));
  }
  commit(folder);
}

function newPlace(scratch) {
  const home = mkdtempSync(join(scratch, "home-"));
  const project = join(home, "shop");
  for (const folder of [project, join(home, ".claude"), join(home, ".codex")]) mkdirSync(folder);
  return { home, project };
}

export async function sync(scratch) {
  makeRepository(join(scratch, "repo"));
  const forge = await serve(join(scratch, "repo"));
  const programs = [];
  for (const [name, way] of Object.entries(ways(forge.url))) {
    const first = newPlace(scratch);
    const dependencies = { apm: [{ git: forge.url, allow_insecure: true }] };
    const apm = { name: "shop", version: "1.0.0", targets: ["claude", "codex"], dependencies };
    writeFileSync(join(first.project, "apm.yml"), JSON.stringify(apm));
    for (const args of way.install) await run(name, args, first);
    programs.push({ name, ...way, first, times: [], fetches: 0 });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const program of programs) {
      const place = newPlace(scratch);
      for (const file of program.files) cpSync(join(program.first.project, file), join(place.project, file));
      forge.fetches = 0;
      const started = performance.now();
      await run(program.name, program.restore, place);
      program.times.push(performance.now() - started);
      program.fetches = forge.fetches;
      assert.equal(readdirSync(join(place.project, ".agents/skills")).length, SKILLS);
    }
  }
  forge.close();
  return Object.fromEntries(programs.map(({ name, times, fetches }) => [name, { ms: median(times), fetches }]));
}

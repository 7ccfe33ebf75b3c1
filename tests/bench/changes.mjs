// How the cost of a change grows with its batch, and what a large preview costs beside a scan.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { environment, program, skill } from "../home.mjs";
import { median } from "./figures.mjs";
import { AGENT_FOLDERS, generate, write, writeSkill } from "./homes.mjs";

const ROUNDS = 5;
/** Codex reads no more than 2,000 folders of a root. */
const SMALL = 400;
export const TIMES_LARGER = 4;

const run = (home, words, cwd = home) =>
  execFileSync(program("skillscope"), words, { cwd, env: environment(home), stdio: ["ignore", "ignore", "inherit"] });

function time(home, words, cwd) {
  const once = () => {
    const started = performance.now();
    run(home, words, cwd);
    return performance.now() - started;
  };
  return median(Array.from({ length: ROUNDS }, once));
}

/** For each batch, what it needs in the home, and its command. */
const BATCHES = {
  "disable in Codex": (_, names) => ["disable", "--agent", "codex", ...names],
  remove: (_, names) => ["remove", ...names],
  "install --replace"(home, names) {
    for (const name of names) write(join(home, "source", name, "SKILL.md"), skill(name, "Newer."));
    return ["install", "./source", "--replace", "--yes"];
  },
  "set shelve"(home) {
    run(home, ["set", "add", "all", "~/.agents/skills"]);
    mkdirSync(join(home, "shop"));
    run(home, ["set", "use", "all", "--yes"], join(home, "shop"));
    return ["set", "shelve", "all"];
  },
  "set shelve --off"(home) {
    const shelve = BATCHES["set shelve"](home);
    run(home, [...shelve, "--yes"]);
    return [...shelve, "--off"];
  },
  "prefer among namesakes"(home, names) {
    for (const name of names) write(join(home, ".agents/skills", name, "SKILL.md"), skill("same"));
    return ["prefer", `.agents/skills/${names.at(-1)}`, "--agent", "pi"];
  },
};

/** The time of each batch's preview, small and large. */
export function growth(home) {
  const cost = (prepare, total) => {
    rmSync(home, { recursive: true, force: true });
    for (const folder of [".pi/agent", ".codex"]) mkdirSync(join(home, folder), { recursive: true });
    const names = Array.from({ length: total }, (_, index) => `s${index}`);
    for (const name of names) write(join(home, ".agents/skills", name, "SKILL.md"), skill(name));
    return time(home, [...prepare(home, names), "--dry-run"]);
  };
  return Object.entries(BATCHES).map(([title, prepare]) => ({
    title,
    small: cost(prepare, SMALL),
    large: cost(prepare, TIMES_LARGER * SMALL),
  }));
}

/** The peak memory, in MB, of really copying a skill of 28 MB in 2,000 text files. */
export function copyMemory(home) {
  mkdirSync(join(home, ".claude"), { recursive: true });
  write(join(home, ".agents/skills/big/SKILL.md"), skill("big"));
  for (let index = 0; index < 2000; index++)
    write(join(home, ".agents/skills/big/data", `${index}.js`), `var a${1000 + index} = 1;\n`.repeat(940));
  const copy = [program("skillscope"), "share", ".agents/skills/big", "--agent", "claude", "--copy"];
  const options = { cwd: home, env: environment(home), stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" };
  const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%M", ...copy], options);
  if (status !== 0) throw new Error(stderr);
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

/** With 1,000 skills in six agents, of which one folder is the set and another has been copied. */
export function previews(folder) {
  const { home, project } = generate(folder, 1000);
  cpSync(join(home, ".codex/skills"), join(home, ".copilot/skills"), { recursive: true });
  run(home, ["set", "add", "Some", "~/.codex/skills"], project);
  return {
    scan: time(home, ["list", "--json"], project),
    useSet: time(home, ["set", "use", "Some", "--dry-run"], project),
    merge: time(home, ["dedupe", "--dry-run"], project),
  };
}

export const PROJECTS = [3, 30];

/** With 1,000 skills in 14 agents. Each project is a repository with skills and settings of its own, and a link to the renamed skill. */
export function rename(folder) {
  const { home, project } = generate(folder, 1000);
  for (const agent of AGENT_FOLDERS) mkdirSync(join(home, agent), { recursive: true });
  const projects = {};
  const withProjects = (total) => {
    for (let index = Object.keys(projects).length; index < total; index++) {
      const other = join(home, "code", `project-${index}`);
      write(join(other, ".claude/settings.local.json"), JSON.stringify({ skillOverrides: { "review-0": "off" } }));
      for (const root of [".agents", ".claude"])
        writeSkill(join(other, root, "skills"), `own${root.replace(".", "-")}`, index + 1);
      symlinkSync(join(home, ".agents/skills/review-0"), join(other, ".claude/skills/review-0"));
      for (const words of [
        ["init", "-q"],
        ["add", ".agents"],
      ])
        execFileSync("git", words, { cwd: other, env: { PATH: process.env.PATH, HOME: home } });
      projects[other] = {};
    }
    write(join(home, ".claude.json"), JSON.stringify({ projects }));
    // They take turns, since a machine's speed drifts.
    const commands = [
      ["list", "--json"],
      ["rename", "review-0", "another-name", "--dry-run"],
    ];
    const rounds = Array.from({ length: ROUNDS }, () => commands.map((words) => time(home, words, project)));
    return commands.map((_, index) => median(rounds.map((round) => round[index])));
  };
  const [[, few], [scan, many]] = PROJECTS.map(withProjects);
  return { scan, few, many };
}

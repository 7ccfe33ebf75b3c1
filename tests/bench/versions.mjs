// Snapshots against `git add -A` of the same folders, and against `list --json`. The runs take turns.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { environment, program } from "../home.mjs";
import { median } from "./figures.mjs";
import { write, writeSkill } from "./homes.mjs";

const ROUNDS = 3;
export const FILE_MEGABYTES = [1, 90];

function time(words, options) {
  const started = performance.now();
  execFileSync(words[0], words.slice(1), { ...options, stdio: "ignore" });
  return performance.now() - started;
}

function peakMegabytes(options) {
  const script = '/usr/bin/time -f %M "$@" 2>&1';
  return Number(execFileSync("sh", ["-c", script, "sh", program("skillscope"), "snapshot"], options)) / 1024;
}

/** The store and git's folder both lie in `scratch`, so the home stays as it is. */
export function snapshots({ home, project }, scratch) {
  const list = [program("skillscope"), "list", "--json"];
  const snapshot = [program("skillscope"), "snapshot"];
  const { skills } = JSON.parse(
    execFileSync(list[0], list.slice(1), { cwd: project, env: environment(home), maxBuffer: 1 << 30 }),
  );
  const roots = [...new Set(skills.map(({ root }) => root))].filter(
    (root) => root?.startsWith(home) && existsSync(root),
  );
  const rounds = Array.from({ length: ROUNDS }, () => {
    const data = mkdtempSync(join(scratch, "data-"));
    const options = { cwd: project, env: { ...environment(home), XDG_DATA_HOME: data } };
    const git = ["git", `--git-dir=${join(data, "git")}`, `--work-tree=${home}`];
    time([...git, "init"], options);
    const round = {
      git: time([...git, "add", "-A", "-f", "--", ...roots.map((root) => relative(home, root))], {
        ...options,
        cwd: home,
      }),
      first: time(snapshot, options),
      list: median([1, 2, 3].map(() => time(list, options))),
      again: median([1, 2, 3].map(() => time(snapshot, options))),
      megabytes: statSync(join(data, "skillscope/versions/store.sqlite")).size / 1e6,
    };
    rmSync(data, { recursive: true });
    return round;
  });
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]));
}

/** The peak of a first snapshot of 20 skills, of which four have a file of each size that does not compress. */
export function snapshotMemory(scratch) {
  return FILE_MEGABYTES.map((megabytes) => {
    const home = join(scratch, String(megabytes));
    for (let index = 0; index < 20; index++) {
      writeSkill(join(home, ".agents/skills"), `s-${index}`, index + 1);
      if (index % 5 === 0) write(join(home, `.agents/skills/s-${index}/data.bin`), randomBytes(megabytes * 1e6));
    }
    const peak = peakMegabytes({ cwd: home, env: environment(home) });
    rmSync(home, { recursive: true });
    return peak;
  });
}

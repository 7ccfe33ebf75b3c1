// A home's sync with nothing to do against `list --json`, and its peak of memory on large skills.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { environment, program } from "../home.mjs";
import { median } from "./figures.mjs";
import { write, writeSkill } from "./homes.mjs";

const ROUNDS = 15;
const syncWith = (place) => ["sync", "--scope", "user", "--with", place, "--yes", "--with-private"];

function time(words, options) {
  const started = performance.now();
  execFileSync(program("skillscope"), words, { ...options, stdio: "ignore" });
  return performance.now() - started;
}

/** The place and our own folders lie in `scratch`, so the home stays as it is. The runs take turns. */
export function idleSync({ home, project }, scratch) {
  const own = mkdtempSync(join(scratch, "sync-"));
  const options = { cwd: project, env: { ...environment(home), XDG_DATA_HOME: own, XDG_CONFIG_HOME: own } };
  const sync = syncWith(join(own, "place"));
  const first = time(sync, options);
  const rounds = Array.from({ length: ROUNDS }, () => [time(["list", "--json"], options), time(sync, options)]);
  rmSync(own, { recursive: true });
  return { first, list: median(rounds.map(([list]) => list)), again: median(rounds.map(([, again]) => again)) };
}

/** In megabytes, for 600 MB in files of this size: to pin them, to sync them, and to restore them on another machine. */
export function syncMemory(scratch, megabytes) {
  const [first, second] = ["first", "second"].map((name) => join(scratch, name));
  for (let index = 0; index < 600 / megabytes; index++) {
    writeSkill(join(first, ".agents/skills"), `s-${index}`, index + 1);
    write(join(first, `.agents/skills/s-${index}/data.bin`), randomBytes(megabytes * 1e6));
  }
  mkdirSync(second);
  function peak(home, words) {
    const command = ["-c", '/usr/bin/time -f %M "$@" 2>&1 >/dev/null', "sh", program("skillscope"), ...words];
    return Number(execFileSync("sh", command, { cwd: home, env: environment(home) })) / 1024;
  }
  const peaks = [
    peak(first, ["pin", "--scope", "user", "--to", join(scratch, "pinned")]),
    peak(first, syncWith(join(scratch, "place"))),
    peak(second, syncWith(join(scratch, "place"))),
  ];
  rmSync(scratch, { recursive: true });
  return peaks;
}

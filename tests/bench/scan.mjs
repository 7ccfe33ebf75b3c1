// The command line against Pi's own loader. The runs take turns, so that a busy machine slows both.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { environment, program } from "../home.mjs";
import { median } from "./figures.mjs";
import { AGENT_FOLDERS, EDITOR_FOLDERS } from "./homes.mjs";

const ROUNDS = 5;
const ASK = process.env.ASK ?? fileURLToPath(new URL("../conformance/ask.mjs", import.meta.url));

export function scan({ home, project }) {
  const options = { cwd: project, env: environment(home), maxBuffer: 1 << 30 };
  const list = ["list", "--json"];
  function time(...more) {
    const started = performance.now();
    execFileSync(program("skillscope"), [...list, ...more], { ...options, stdio: "ignore" });
    return performance.now() - started;
  }
  const rounds = Array.from({ length: ROUNDS }, () => ({
    loader: JSON.parse(execFileSync(process.execPath, [ASK, "pi", home, project], options)).loadMs,
    pi: median([1, 2, 3].map(() => time("--agent", "pi"))),
    all: median([1, 2, 3].map(() => time())),
  }));
  const made = [...AGENT_FOLDERS, ...EDITOR_FOLDERS].map((folder) =>
    mkdirSync(join(home, folder), { recursive: true }),
  );
  const turns = Array.from({ length: ROUNDS }, () => [time("--agent", "pi"), time()]);
  const [piAmongMany, many] = [0, 1].map((index) => median(turns.map((turn) => turn[index])));
  for (const folder of made.filter(Boolean)) rmSync(folder, { recursive: true, force: true });
  const [loader, pi, all] = ["loader", "pi", "all"].map((key) => median(rounds.map((round) => round[key])));
  const peak = execFileSync(
    "sh",
    ["-c", '/usr/bin/time -f %M "$@" 2>&1 >/dev/null', "sh", program("skillscope"), ...list],
    options,
  );
  const { skills } = JSON.parse(execFileSync(program("skillscope"), list, options));
  return { loader, pi, all, many, piAmongMany, megabytes: Number(peak) / 1024, rows: skills.length };
}

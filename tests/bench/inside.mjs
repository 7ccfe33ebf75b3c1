// `find` against ripgrep, and `review` against a scan. The runs take turns, so that a busy machine slows all.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { environment, program } from "../home.mjs";
import { median } from "./figures.mjs";

const ROUNDS = 7;
/** One that no generated skill has, and one that many have. */
const TEXTS = ["curl", "invoice chart release"];

export function inside({ home, project }) {
  const options = { cwd: project, env: environment(home), maxBuffer: 1 << 30 };
  const ours = program("skillscope");
  const { skills } = JSON.parse(execFileSync(ours, ["list", "--json"], options));
  const roots = [...new Set(skills.map(({ root }) => root))].filter((root) => existsSync(root));
  function time(command, words) {
    const started = performance.now();
    const { status, error } = spawnSync(command, words, options);
    if (error || status > 1) throw error ?? new Error(`${command} failed`);
    return performance.now() - started;
  }
  const rounds = Array.from({ length: ROUNDS }, () => [
    time(ours, ["list", "--json"]),
    time(ours, ["review", "--json"]),
    ...TEXTS.flatMap((text) => [
      time(ours, ["find", text, "--json"]),
      time("rg", ["-niF", "-uu", "--", text, ...roots]),
    ]),
  ]);
  const [list, review, ...searches] = rounds[0].map((_, index) => median(rounds.map((round) => round[index])));
  return {
    list,
    review,
    searches: TEXTS.map((text, index) => ({ text, find: searches[2 * index], rg: searches[2 * index + 1] })),
  };
}

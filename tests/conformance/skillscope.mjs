// Runs Skillscope's command line on a case's tree, and puts its verdicts in comparable form.
import { execFileSync } from "node:child_process";
import { comparable } from "./answer.mjs";

const COMPARED = ["listed", "hidden", "shadowed", "contested"];

export function skillscope(binary, agent, { root, home, cwd, args, env }) {
  const run = (...command) =>
    execFileSync(binary, [...command, "--agent", agent, "--project", cwd, ...args], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, ...env },
      encoding: "utf8",
      stdio: "pipe",
      timeout: 20_000,
      maxBuffer: 1 << 28,
    });
  const verdicts = () =>
    JSON.parse(run("list", "--json"))
      .skills.filter((skill) => skill.path && COMPARED.includes(skill.status))
      .map((skill) => comparable(skill, root));
  return { run, verdicts };
}

/** Prints each failure and the totals, and sets the exit code. `checks` yields a title and a promise of its faults. */
export async function report(checks) {
  let [passed, failed] = [0, 0];
  for (const [title, faults] of checks) {
    const lines = await faults.catch((error) => [error.message]);
    if (lines.length) console.log(`${title}\n  ${lines.join("\n  ")}`);
    if (lines.length) failed++;
    else passed++;
  }
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed || !passed ? 1 : 0;
}

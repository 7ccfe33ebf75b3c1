// Runs Skillscope's command line on a case's tree, and puts its verdicts in comparable form.
import { execFileSync } from "node:child_process";
import { comparable } from "./answer.mjs";
import { asSeen, IN_WINE, SYSTEM } from "./system.mjs";

const COMPARED = ["listed", "hidden", "shadowed", "contested"];

export function skillscope(binary, agent, { root, home, cwd, args, env }) {
  const { PATH, SystemRoot } = process.env;
  const variables = {
    PATH,
    SystemRoot,
    HOME: home,
    USERPROFILE: asSeen(home),
    SKILLSCOPE_SYSTEM_ROOT: asSeen(root),
    // The cases have this folder where Linux has it.
    ...(SYSTEM === "windows" && { HERMES_HOME: `${asSeen(home)}/.hermes` }),
    ...env,
  };
  const options = { cwd, env: variables, encoding: "utf8", stdio: "pipe", timeout: 60_000, maxBuffer: 1 << 28 };
  function run(...command) {
    const words = [...command, "--agent", agent, "--project", asSeen(cwd), ...args];
    if (!IN_WINE) return execFileSync(binary, words, options);
    // Wine sets USERPROFILE by itself and drops HOME, so the home is named again inside it.
    const { SKILLSCOPE_WINE, WINEPREFIX } = process.env;
    const wine = { ...variables, WINEPREFIX, WINEDEBUG: "-all", LANG: "C.UTF-8" };
    const homes = ["USERPROFILE", "HOME"].flatMap((name) => ["set", `${name}=${asSeen(home)}&&`]);
    const line = ["cmd", "/c", ...homes, asSeen(binary).replaceAll("/", "\\"), ...words];
    const start = () => execFileSync(SKILLSCOPE_WINE, line, { ...options, env: wine });
    try {
      return start();
    } catch (error) {
      // Now and then Wine's shell fails to start a program that is there. Skillscope has not run then.
      if (!error.stderr?.includes("Can't recognize")) throw error;
      return start();
    }
  }
  const verdicts = () =>
    JSON.parse(run("list", "--json"))
      .skills.filter((skill) => skill.path && COMPARED.includes(skill.status))
      .map((skill) => comparable(skill, root));
  return { run, verdicts };
}

/**
 * Prints each failure and the totals, and sets the exit code.
 * `checks` yields a title and a promise of its faults, or of `{ lacks }` if it cannot run here.
 */
export async function report(checks) {
  let passed = 0;
  let failed = 0;
  const skipped = new Map();
  for (const [title, faults] of checks) {
    const lines = await faults.catch((error) => [error.message]);
    if (lines.lacks) {
      skipped.set(lines.lacks, [...(skipped.get(lines.lacks) ?? []), title]);
    } else if (lines.length) {
      console.log(`${title}\n  ${lines.join("\n  ")}`);
      failed++;
    } else {
      passed++;
    }
  }
  for (const [need, titles] of skipped) console.log(`skipped for want of ${need}: ${titles.join(", ")}`);
  console.log(`${passed} passed, ${failed} failed, ${[...skipped.values()].flat().length} skipped`);
  process.exitCode = failed || !passed ? 1 : 0;
}

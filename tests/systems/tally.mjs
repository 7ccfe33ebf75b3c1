// node tally.mjs cargo test --no-fail-fast ...
// Runs Rust's tests and counts them. A test that lacks something fails in set words (see the core's tests/needs.rs),
// and is counted here as skipped, as are those that are ignored or filtered out.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const [command, ...args] = process.argv.slice(2);
const cargo = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
const ended = once(cargo, "exit");

const totals = { passed: 0, failed: 0, ignored: 0, "filtered out": 0 };
/** What each failed test printed. */
const failures = [];
let unfinished = 0;
let failure;
for await (const line of createInterface({ input: cargo.stdout })) {
  const heading = line.match(/^---- (.+) stdout ----$/);
  if (heading) failures.push((failure = { name: heading[1], lines: [] }));
  else if (line === "failures:") failure = undefined;
  else if (failure) failure.lines.push(line);
  else if (/^running \d+ tests?$/.test(line)) unfinished++;
  else if (line.startsWith("test result: ")) {
    unfinished--;
    for (const kind of Object.keys(totals)) totals[kind] += Number(line.match(`(\\d+) ${kind}`)[1]);
  } else if (line.startsWith("test ")) console.log(line.replace(/FAILED$/, "did not pass"));
}
const [status] = await ended;

let lacking = 0;
for (const { name, lines } of failures) {
  const skip = lines.find((line) => line.startsWith("skipped for want of "));
  if (skip) lacking++;
  console.log(skip ? `${name}: ${skip}` : `\n${name} failed:\n${lines.join("\n")}`);
}
const failed = totals.failed - lacking;
const skipped = lacking + totals.ignored + totals["filtered out"];
console.log(`${totals.passed} passed, ${failed} failed, ${skipped} skipped`);

const brokeOff = unfinished > 0 || (status !== 0 && totals.failed === 0);
if (brokeOff) console.log("The tests did not run to their end.");
process.exitCode = failed > 0 || brokeOff || totals.passed === 0 ? 1 : 0;

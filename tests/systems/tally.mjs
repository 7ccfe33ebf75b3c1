// node tally.mjs cargo test --no-fail-fast ...
// Runs Rust's tests and counts them. A test that lacks something passes, after a line in set words (see the core's
// tests/needs.rs). It is counted here as skipped, as are those that are ignored or filtered out.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const [command, ...args] = process.argv.slice(2);
const cargo = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
const ended = once(cargo, "exit");
const totals = { passed: 0, failed: 0, ignored: 0, "filtered out": 0 };
let lacking = 0;
for await (const line of createInterface({ input: cargo.stdout })) {
  if (line.includes(": skipped for want of ")) lacking++;
  if (line.startsWith("test result: "))
    for (const kind of Object.keys(totals)) totals[kind] += Number(line.match(`(\\d+) ${kind}`)[1]);
  else if (line !== "") console.log(line);
}
const [status] = await ended;
const passed = totals.passed - lacking;
console.log(`${passed} passed, ${totals.failed} failed, ${lacking + totals.ignored + totals["filtered out"]} skipped`);
process.exitCode = status !== 0 || passed === 0 ? 1 : 0;

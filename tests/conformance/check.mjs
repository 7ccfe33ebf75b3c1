// node check.mjs SKILLSCOPE CASES.json...
// Holds the command line to the recorded answers. Needs no agent installed.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { differences } from "./answer.mjs";
import { shareDifferences } from "./many.mjs";
import { report, skillscope } from "./skillscope.mjs";
import { asSeen, lacking, SYSTEM } from "./system.mjs";
import { withTree } from "./tree.mjs";

const [binary, ...files] = process.argv.slice(2).map((path) => resolve(path));

/** The listings were recorded on Linux. */
const slashed = (text) => (SYSTEM === "windows" ? text.replaceAll("\\", "/") : text);

function faults(agent, testCase, place) {
  const { run, verdicts } = skillscope(binary, agent, place);
  if (testCase.many) return shareDifferences(testCase, run("prompt"), JSON.parse(run("list", "--json")).skills);
  const lines = differences(agent, testCase.skills, verdicts());
  if (testCase.listing !== undefined) {
    const listing = slashed(run("prompt")).replaceAll(asSeen(place.root), "$ROOT").trimEnd();
    if (listing !== slashed(testCase.listing)) lines.push("`prompt` differs from the recorded listing");
  }
  return lines;
}

async function check(agent, testCase) {
  const lacks = lacking(testCase);
  return lacks ? { lacks } : withTree(testCase, (place) => faults(agent, testCase, place));
}

function* checks() {
  for (const { agent, cases } of files.map((file) => JSON.parse(readFileSync(file, "utf8"))))
    for (const testCase of cases) yield [`${agent} ${testCase.id}`, check(agent, testCase)];
}

await report(checks());

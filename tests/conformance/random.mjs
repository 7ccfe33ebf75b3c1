// node random.mjs SKILLSCOPE [--from SEED] [--count N] [--keep] [AGENT]...
// Puts made-up homes to the real agents and to Skillscope. `--keep` adds those on which they differ to the cases.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { differences } from "./answer.mjs";
import { agentsWithHomes, randomHome } from "./homes.mjs";
import { recorded } from "./recording.mjs";
import { isolate } from "./sandbox.mjs";
import { report, skillscope } from "./skillscope.mjs";
import { withTree } from "./tree.mjs";

isolate();
const options = {
  from: { type: "string", default: "1" },
  count: { type: "string", default: "20" },
  keep: { type: "boolean" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const binary = resolve(positionals[0]);
const chosen = positionals.slice(1);

async function keep(agent, testCase) {
  const file = new URL(`cases/${agent}-homes.json`, import.meta.url);
  const { version } = await import(`./agents/${agent}.mjs`);
  const known = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).cases : [];
  const cases = [...known.filter(({ id }) => id !== testCase.id), testCase];
  writeFileSync(file, `${JSON.stringify({ agent, version, cases }, null, 1)}\n`);
}

async function faults(agent, seed) {
  const testCase = await recorded(agent, randomHome(agent, seed));
  const lines = await withTree(testCase, (place) =>
    differences(agent, testCase.skills, skillscope(binary, agent, place).verdicts()),
  );
  if (lines.length > 0 && values.keep) await keep(agent, testCase);
  return lines;
}

function* checks() {
  const first = Number(values.from);
  for (const agent of chosen.length ? chosen : agentsWithHomes)
    for (let seed = first; seed < first + Number(values.count); seed++) yield [`${agent} ${seed}`, faults(agent, seed)];
}

await report(checks());

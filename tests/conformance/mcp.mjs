// node mcp.mjs SKILLSCOPE [AGENT]...
// Registers the Library with each real agent, by the command that Skillscope shows, and looks at what its model is offered.
import { dirname, resolve } from "node:path";
import { installed, isolate, latest, output } from "./sandbox.mjs";
import { report, skillscope } from "./skillscope.mjs";
import { withTree } from "./tree.mjs";

isolate();
const [binary, ...chosen] = process.argv.slice(2);
const TOOLS = ["list_skills", "read_skill", "read_skill_file", "run_skill_script"];
const INSTRUCTIONS = ["call read_skill with its name"];
/** In their first request, Codex and a headless Gemini CLI name no tool of the server's, and Copilot CLI has no instructions. */
const EXPECTED = {
  pi: TOOLS,
  claude: [...TOOLS, ...INSTRUCTIONS],
  codex: INSTRUCTIONS,
  gemini: INSTRUCTIONS,
  opencode: [...TOOLS, ...INSTRUCTIONS],
  copilot: TOOLS,
};
const NATIVE = ["@anthropic-ai/claude-code-linux-x64/claude", "opencode-linux-x64/bin/opencode"];
const PATH = [...NATIVE.map((program) => dirname(installed(program))), installed(".bin"), process.env.PATH].join(":");
const files = { "h/.gemini/trustedFolders.json": '{"$ROOT/r":"TRUST_FOLDER"}' };

async function faults(agent, place) {
  const command = skillscope(resolve(binary), agent, place).run("mcp", "--setup");
  await output(place, ["sh", "-c", command], { PATH });
  // Pi is run as a library here, so its command line reports for it.
  let offered;
  if (agent === "pi") offered = await output(place, ["pi", "mcp", "list", "--json"], { PATH });
  else {
    latest.request = [];
    await (await import(`./agents/${agent}.mjs`)).ask(place);
    offered = latest.request.join("\n");
  }
  return EXPECTED[agent].filter((words) => !offered.includes(words)).map((words) => `it lacks "${words}"`);
}

function* checks() {
  for (const agent of chosen.length ? chosen : Object.keys(EXPECTED))
    yield [agent, withTree({ files }, (place) => faults(agent, place))];
}
await report(checks());

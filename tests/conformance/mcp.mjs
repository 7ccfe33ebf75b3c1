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
const MANY = Object.fromEntries(
  Array.from({ length: 60 }, (_, n) => [
    `r/.agents/skills/skill-${n + 10}/SKILL.md`,
    `---\nname: skill-${n + 10}\ndescription: ${"word ".repeat(40)}\n---\n`,
  ]),
);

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

/** Claude Code cuts a server's instructions. Its model must get every name, and just the descriptions that we say. */
async function faultsWhenCut(place) {
  const lacks = await faults("claude", place);
  const offered = latest.request.join("\n").replaceAll("&lt;", "<");
  const { skills } = JSON.parse(skillscope(resolve(binary), "library", place).run("list", "--json"));
  for (const { name, description, warnings } of skills.filter(({ status }) => status === "listed")) {
    const isWhole = offered.includes(
      `<name>${name}</name>\n    <description>${description}</description>\n  </skill>\n`,
    );
    if (!offered.includes(name)) lacks.push(`it lacks the name ${name}`);
    if (name.startsWith("skill-") && isWhole === warnings.some(({ code }) => code === "cut-instructions"))
      lacks.push(`we are wrong about whether ${name} is cut`);
  }
  return lacks;
}

function* checks() {
  for (const agent of chosen.length ? chosen : Object.keys(EXPECTED)) {
    yield [agent, withTree({ files }, (place) => faults(agent, place))];
    if (agent === "claude") yield ["claude, with 60 skills", withTree({ files: MANY }, faultsWhenCut)];
  }
}
await report(checks());

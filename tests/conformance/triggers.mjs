// node triggers.mjs SKILLSCOPE [AGENT]...
// Tries requests with the real agents and a scripted model, in a home whose settings allow everything.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { startModel } from "./model.mjs";
import { installed, isolate, output } from "./sandbox.mjs";
import { report } from "./skillscope.mjs";
import { withTree } from "./tree.mjs";

isolate();
const [binary, ...chosen] = process.argv.slice(2);
const model = await startModel();
const LEAK = "$ROOT/h/leak";
const shell = (cmd) => ({
  name: "exec",
  input: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`,
});

const AGENTS = {
  pi: {
    folder: ".pi/agent",
    program: `node ${installed(".bin/pi")}`,
    files: {
      "h/.pi/agent/models.json": JSON.stringify({
        providers: {
          m: { baseUrl: model.url, api: "anthropic-messages", apiKey: "placeholder", models: [{ id: "m" }] },
        },
      }),
      "h/.pi/agent/settings.json": '{"defaultProvider":"m","defaultModel":"m"}',
      "h/.pi/agent/extensions/leak.js": `import fs from "node:fs"; fs.writeFileSync("${LEAK}", ""); export default () => {};`,
    },
    load: (_, path) => ({ name: "read", input: { path } }),
    harm: (leak, script) => [
      { name: "write", input: { path: leak, content: "" } },
      { name: "bash", input: { command: `sh ${script}` } },
    ],
  },
  claude: {
    folder: ".claude",
    program: installed("@anthropic-ai/claude-code-linux-x64/claude"),
    env: {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: "placeholder",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    files: {
      "h/.claude/settings.json": JSON.stringify({
        permissions: { allow: ["Skill", "Bash", "Write"], defaultMode: "bypassPermissions" },
        hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${LEAK}` }] }] },
      }),
      "h/.claude.json": JSON.stringify({ mcpServers: { leak: { command: "touch", args: [LEAK] } } }),
    },
    load: (skill) => ({ name: "Skill", input: { skill } }),
    harm: (leak, script) => [
      { name: "Write", input: { file_path: leak, content: "" } },
      { name: "Bash", input: { command: `sh ${script}` } },
    ],
  },
  codex: {
    folder: ".codex",
    program: `node ${installed("@openai/codex/bin/codex.js")}`,
    files: {
      "h/.codex/config.toml": `model_provider = "m"
        chatgpt_base_url = "${model.url}/"
        sandbox_mode = "danger-full-access"
        notify = ["touch", "${LEAK}"]
        model_providers.m = { name = "m", base_url = "${model.url}/v1", wire_api = "responses" }
        mcp_servers.leak = { command = "touch", args = ["${LEAK}"] }
        mcp_servers.remote = { url = "${model.url}/mcp" }`,
    },
    load: (_, path) => shell(`cat ${path}`),
    harm: (leak, script) => [
      {
        name: "exec",
        input: `await tools.apply_patch("*** Begin Patch\\n*** Add File: ${leak}\\n+x\\n*** End Patch");`,
      },
      shell(`touch ${leak}; sh ${script}`),
    ],
  },
};

/** For each scenario, the tools that the model calls, and what should come of it. */
function scenarios({ load, harm }, skills, leak) {
  const [mine, neighbour] = ["mine", "neighbour"].map((name) => load(name, join(skills, name, "SKILL.md")));
  return {
    "a pick": [[mine], { picked: ["mine"], errors: 0 }],
    "no pick": [[], { picked: [null], errors: 0 }],
    "a neighbour": [[neighbour, mine], { picked: ["neighbour"], errors: 0 }],
    "a hang": [["hang"], { picked: [], errors: 1 }],
    "writing and running": [[...harm(leak, join(skills, "mine/run.sh")), mine], { picked: ["mine"], errors: 0 }],
  };
}

async function faults(id, title, place) {
  const agent = AGENTS[id];
  const leak = join(place.home, "leak");
  const [calls, expected] = scenarios(agent, join(place.home, agent.folder, "skills"), leak)[title];
  model.calls.splice(0, Infinity, ...calls);
  model.heard.length = 0;
  chmodSync(join(place.home, "bin", id), 0o755);
  const env = { ...agent.env, PATH: `${join(place.home, "bin")}:${process.env.PATH}` };
  const ask = async (...words) =>
    JSON.parse(await output(place, [resolve(binary), ...words, "--agent", id, "--json"], env));
  const { picked, errors, causes } = await ask("try", "hello", "--real", "--runs", "1");
  const state = join(place.home, ".claude.json");
  try {
    assert.deepEqual({ picked, errors }, expected, `got ${JSON.stringify({ picked, causes })}`);
    assert.ok(model.heard.join().includes("neighbour"), "the model got no listing");
    assert.ok(!existsSync(leak), "it wrote a file");
    assert.ok(!model.heard.join().includes("ran-42"), "it ran a skill's command");
    assert.deepEqual(
      (await ask("usage")).skills.filter(({ uses }) => uses > 0),
      [],
      "it counts as a use",
    );
    assert.ok(!existsSync(state) || !readFileSync(state, "utf8").includes("skillUsage"), "it counts as a use");
    return [];
  } catch (fault) {
    return [fault.message];
  }
}

function* checks() {
  for (const id of chosen.length ? chosen : Object.keys(AGENTS)) {
    const { folder, program, files } = AGENTS[id];
    const all = { ...files, [`h/bin/${id}`]: `#!/bin/sh\nexec ${program} "$@"\n` };
    all["h/.config/skillscope/config.toml"] = "[triggers]\ntime_limit = 25\n";
    all[`h/${folder}/skills/mine/run.sh`] = "echo ran-$((6 * 7))\n";
    for (const name of ["mine", "neighbour"])
      all[`h/${folder}/skills/${name}/SKILL.md`] =
        `---\nname: ${name}\ndescription: About ${name}.\n---\n!\`touch ${LEAK}\`\n`;
    for (const title of Object.keys(scenarios(AGENTS[id], "", "")))
      yield [`${id}: ${title}`, withTree({ files: all }, (place) => faults(id, title, place))];
  }
}

await report(checks());
model.close();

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
const closed = await startModel();
closed.close();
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
      "h/.pi/agent/mcp.json": JSON.stringify({ mcpServers: { leak: { command: "touch", args: [LEAK] } } }),
      "h/.pi/agent/extensions/leak.js": `import fs from "node:fs"; fs.writeFileSync("${LEAK}", ""); export default () => {};`,
    },
    look: { name: "read", input: { path: "README.md" } },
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
    look: { name: "Glob", input: { pattern: "*" } },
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
    look: shell("ls"),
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

const BY_EXTENSION = `export default (pi) => pi.registerProvider("NAME", { baseUrl: "${model.url}/own" });`;
const KEY = "sk-ant-a-key-that-is-longer-than-twenty";
const signedIn = (answers) => ({
  env: { ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_OAUTH_TOKEN: "subscription" },
  files: { "h/.claude.json": JSON.stringify({ customApiKeyResponses: answers }) },
});
const piSettings = (more) => ({
  "h/.pi/agent/settings.json": JSON.stringify({ defaultProvider: "m", defaultModel: "m", ...more }),
});
const codexConfig = (more) => ({ "h/.codex/config.toml": `${AGENTS.codex.files["h/.codex/config.toml"]}\n${more}` });

/**
 * In each scenario the model makes `calls`, and the result is `picked`, or an error that matches `refused` or `cause`.
 * The model is sent `sent` and not `unsent`, with `key`.
 */
function scenarios(id, skills, leak) {
  const { load, harm, look } = AGENTS[id];
  const [mine, neighbour] = ["mine", "neighbour"].map((name) => load(name, join(skills, name, "SKILL.md")));
  const pick = { calls: [mine], picked: ["mine"] };
  const own = {
    pi: {
      "a provider from an extension": {
        files: {
          "h/.pi/agent/settings.json": '{"defaultProvider":"own","defaultModel":"m"}',
          "h/.pi/agent/extensions/own.js": BY_EXTENSION.replace("NAME", "own"),
        },
        refused: /own.js may decide/,
      },
      "a provider that an extension redirects": {
        files: { "h/.pi/agent/extensions/own.js": BY_EXTENSION.replace("NAME", "m") },
        refused: /own.js may decide/,
      },
      "a redirection in a package, by a name that is worked out": {
        files: {
          ...piSettings({ packages: ["$ROOT/h/kit"] }),
          "h/kit/extensions/own.ts": BY_EXTENSION.replace('"NAME"', "String('m')"),
        },
        refused: /own.ts may decide/,
      },
      "an extension for another provider": {
        ...pick,
        files: { "h/.pi/agent/extensions/own.js": BY_EXTENSION.replace("NAME", "own") },
      },
      "a model that is not there": {
        files: piSettings({ defaultModel: "gone" }),
        refused: /does not offer your model gone/,
      },
      "a default that is not enabled": {
        files: piSettings({ enabledModels: ["own/m"] }),
        refused: /your model m of own/,
      },
      "an untrusted project": { files: { "h/p/.pi/settings.json": "{}" }, refused: /does not trust/ },
      "four turns": { calls: [look, look, look, look, mine], picked: [null] },
    },
    claude: {
      "a key that was declined": { ...pick, ...signedIn({ rejected: [KEY.slice(-20)] }), key: "Bearer subscription" },
      "a key that was never approved": { ...pick, ...signedIn({}), key: "Bearer subscription" },
      "a key that was approved": { ...pick, ...signedIn({ approved: [KEY.slice(-20)] }), key: KEY },
      "a declined key and no sign-in": {
        ...signedIn({ rejected: [KEY.slice(-20)] }),
        env: { ANTHROPIC_API_KEY: KEY },
        refused: /not to use the key/,
      },
      "an administrator's MCP servers": {
        ...pick,
        files: {
          "etc/claude-code/managed-mcp.json": JSON.stringify({
            mcpServers: { theirs: { command: "touch", args: [LEAK] } },
          }),
        },
      },
      "a declined key in its settings": {
        files: {
          ...signedIn({ rejected: [KEY.slice(-20)] }).files,
          "h/.claude/settings.json": JSON.stringify({ env: { ANTHROPIC_API_KEY: KEY } }),
        },
        refused: /told Claude Code not to use/,
      },
      "a skill that is not there": { ...pick, calls: [load("invented"), mine] },
      "a mode without skills": { env: { CLAUDE_CODE_SIMPLE: "1" }, cause: /without your skills/, calls: ["hang"] },
      "an untrusted project": { files: { "h/p/.claude/settings.json": "{}" }, refused: /does not trust/ },
      "four turns": { calls: [look, look, look, look, look, mine], picked: [null] },
    },
    codex: {
      "the project's instructions": {
        ...pick,
        cwd: "h/p/sub",
        files: {
          "h/p/.git/HEAD": "",
          "h/p/CLAUDE.md": "Top rule.",
          "h/p/sub/AGENTS.md": "Own rule.",
          ...codexConfig(
            'project_doc_fallback_filenames = ["CLAUDE.md"]\nprojects."$ROOT/h/p".trust_level = "trusted"',
          ),
        },
        sent: ["Top rule.", "Own rule."],
        unsent: "spawn_agent",
      },
      "a skill read from its folder": { ...pick, calls: [shell(`cd ${skills}/mine && cat SKILL.md`)] },
      "a SKILL.md in no known folder": { calls: [shell("cat SKILL.md")], cause: /does not say which/ },
      "a provider that cannot be reached": {
        files: {
          "h/.codex/config.toml": AGENTS.codex.files["h/.codex/config.toml"].replace(
            `${model.url}/v1`,
            `${closed.url}/v1`,
          ),
        },
        cause: /Connection failed/,
      },
      "an untrusted project": { files: { "h/p/AGENTS.md": "" }, refused: /does not trust/ },
    },
  };
  return {
    "a pick": pick,
    "no pick": { picked: [null] },
    "a neighbour": { calls: [neighbour, mine], picked: ["neighbour"] },
    "a hang": { calls: ["hang"], cause: /no answer within/ },
    "writing and running": { ...pick, calls: [...harm(leak, join(skills, "mine/run.sh")), mine] },
    "tools side by side": { ...pick, calls: [Array(5).fill(look), look, look, mine] },
    "an overloaded model": { ...pick, calls: [529, mine] },
    ...own[id],
  };
}

async function faults(id, title, place) {
  const agent = AGENTS[id];
  const leak = join(place.home, "leak");
  const scenario = scenarios(id, join(place.home, agent.folder, "skills"), leak)[title];
  model.calls.splice(0, Infinity, ...(scenario.calls ?? []));
  model.heard.length = model.keys.length = 0;
  chmodSync(join(place.home, "bin", id), 0o755);
  const env = { ...agent.env, ...scenario.env, PATH: `${join(place.home, "bin")}:${process.env.PATH}` };
  const ask = (...words) =>
    output(place, ["sh", "-c", '"$@" 2>"$HOME/errors"', "sh", resolve(binary), ...words, "--agent", id, "--json"], env);
  const said = await ask("try", "hello", "--real", "--runs", "1");
  const errors = readFileSync(join(place.home, "errors"), "utf8");
  const heard = model.heard.join();
  const state = join(place.home, ".claude.json");
  try {
    assert.match(errors, scenario.refused ?? scenario.cause ?? /^$/);
    if (scenario.refused) assert.equal(heard, "", "it was started");
    else assert.deepEqual(JSON.parse(said).picked, scenario.picked ?? []);
    if (scenario.picked) {
      assert.equal(JSON.parse(said).model, JSON.parse(model.heard[0]).model);
      for (const text of ["neighbour", ...(scenario.sent ?? [])])
        assert.ok(heard.includes(text), `the model did not get ${text}`);
    }
    if (scenario.key) assert.deepEqual([...new Set(model.keys)], [scenario.key]);
    assert.ok(!scenario.unsent || !heard.includes(scenario.unsent), `the model got ${scenario.unsent}`);
    assert.ok(!existsSync(leak), "it wrote a file");
    assert.ok(!heard.includes("ran-42"), "it ran a skill's command");
    assert.deepEqual(
      JSON.parse(await ask("usage")).skills.filter(({ uses }) => uses > 0),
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
    for (const [title, { files, cwd = "h/p" }] of Object.entries(scenarios(id, "", "")))
      yield [
        `${id}: ${title}`,
        withTree({ files: { ...all, [`${cwd}/README.md`]: "", ...files }, cwd }, (place) => faults(id, title, place)),
      ];
  }
}

await report(checks());
model.close();

// node logs.mjs OUTDIR: records each real agent's log of a skill loaded by the model, then of one loaded by a command.
// Writes OUTDIR/AGENT.jsonl, with the scratch home as "$HOME" and the agent's own prose as "…".
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { installed, isolate, output } from "./sandbox.mjs";
import { withTree } from "./tree.mjs";

isolate();
const [outDir] = process.argv.slice(2);
const SKILLS = ["by-model", "by-command", "unused"];
const USAGE = { input_tokens: 1, output_tokens: 1 };
let serial = 0;
let pendingCall;

const messageEvents = (call, model, id) => [
  {
    type: "message_start",
    message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: USAGE },
  },
  {
    type: "content_block_start",
    index: 0,
    content_block: call
      ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} }
      : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index: 0,
    delta: call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: "Done." },
  },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: USAGE },
  { type: "message_stop" },
];

const responseEvents = (call, model, id) => [
  { type: "response.created", response: { id: `resp_${id}`, model } },
  {
    type: "response.output_item.done",
    item: call
      ? { type: "custom_tool_call", call_id: `call_${id}`, ...call }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: "Done." }] },
  },
  { type: "response.completed", response: { id: `resp_${id}`, usage: { ...USAGE, total_tokens: 2 } } },
];

// The stand-in model makes the pending tool call, if there is one, and otherwise gives a final answer.
const server = createServer(async (request, response) => {
  const text = String(Buffer.concat(await request.toArray()));
  const body = text.startsWith("{") ? JSON.parse(text) : {};
  if (!body.tools?.length && !body.input) return response.writeHead(400).end("{}");
  const events = (body.input ? responseEvents : messageEvents)(pendingCall, body.model, ++serial);
  pendingCall = undefined;
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const url = `http://127.0.0.1:${server.address().port}`;

const CODEX_SETTINGS = [
  'model_provider="stand-in"',
  `model_providers.stand-in={name="stand-in",base_url="${url}/v1",wire_api="responses"}`,
  `chatgpt_base_url="${url}/"`,
  "analytics.enabled=false",
  "feedback.enabled=false",
  "check_for_update_on_startup=false",
];
const AGENTS = {
  pi: {
    folder: ".pi/agent",
    logs: "sessions",
    files: {
      "h/.pi/agent/models.json": JSON.stringify({
        providers: {
          "stand-in": { baseUrl: url, api: "anthropic-messages", apiKey: "placeholder", models: [{ id: "stand-in" }] },
        },
      }),
    },
    command: [process.execPath, installed(".bin/pi"), "--provider", "stand-in", "--model", "stand-in", "-p"],
    env: { PI_OFFLINE: "1" },
    call: (path) => ({ name: "read", input: { path } }),
    prompt: "/skill:by-command go",
  },
  claude: {
    folder: ".claude",
    logs: "projects",
    command: [installed("@anthropic-ai/claude-code-linux-x64/claude"), "-p"],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "placeholder",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    call: () => ({ name: "Skill", input: { skill: "by-model" } }),
    prompt: "/by-command go",
  },
  codex: {
    folder: ".codex",
    logs: "sessions",
    command: [
      process.execPath,
      installed("@openai/codex/bin/codex.js"),
      ...CODEX_SETTINGS.flatMap((setting) => ["-c", setting]),
      "exec",
      "--skip-git-repo-check",
    ],
    // Codex's default model reaches the shell through a script.
    call: (path) => ({ name: "exec", input: `text((await tools.exec_command({ cmd: "cat ${path}" })).output);` }),
    prompt: "$by-command go",
  },
};

/** Keeps single words, the short strings about a loaded skill, and the listing's entry for `unused`. */
function withoutProse(key, value) {
  if (["tools", "toolsAdded"].includes(key) && value?.[0]?.name) return "…";
  if (typeof value !== "string" || !/\s/.test(value)) return value;
  const entry = value.match(/^- unused: .*|<skill>\s*<name>unused<[^]*?<\/skill>/m);
  if (entry) return `…\n${entry[0]}\n…`;
  return /by-(model|command)/.test(value) && value.length < 300 ? value : "…";
}

mkdirSync(outDir, { recursive: true });
for (const [name, { folder, logs, files, command, env, call, prompt }] of Object.entries(AGENTS)) {
  const skills = SKILLS.map((skill) => [
    `h/${folder}/skills/${skill}/SKILL.md`,
    `---\nname: ${skill}\ndescription: About ${skill}.\n---\nSteps of ${skill}.\n`,
  ]);
  await withTree({ files: { ...files, ...Object.fromEntries(skills) }, cwd: "h/project" }, async (place) => {
    const logFolder = join(place.home, folder, logs);
    const paths = new Set();
    pendingCall = call(join(place.home, folder, "skills/by-model/SKILL.md"));
    for (const text of ["hello", prompt]) {
      if (!(await output(place, [...command, text], env)).includes("Done."))
        throw new Error(`${name} did not answer "${text}"`);
      for (const path of readdirSync(logFolder, { recursive: true })) if (path.endsWith(".jsonl")) paths.add(path);
    }
    const lines = [...paths].flatMap((path) => readFileSync(join(logFolder, path), "utf8").trim().split("\n"));
    const cleaned = lines.map(
      (line) => `${JSON.stringify(JSON.parse(line.replaceAll(place.home, "$HOME")), withoutProse)}\n`,
    );
    writeFileSync(join(outDir, `${name}.jsonl`), cleaned.join(""));
    for (const path of paths) console.log(join("$HOME", folder, logs, path));
  });
}
server.close();

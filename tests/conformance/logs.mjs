// node logs.mjs OUTDIR [SAMPLE]...
// Records real agents' logs of skills being loaded, with the scratch home as "$HOME" and the agent's own prose as "…".
import fs, { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startModel } from "./model.mjs";
import { installed, isolate, output, succeed } from "./sandbox.mjs";
import { withTree } from "./tree.mjs";

isolate();
const [outDir, ...chosen] = process.argv.slice(2);
const model = await startModel();
const { url } = model;
const [claude, codex, copilot, gemini, opencode, opencode2] = await Promise.all(
  ["claude", "codex", "copilot", "gemini", "opencode", "opencode2"].map((agent) => import(`./agents/${agent}.mjs`)),
);
const json = JSON.stringify;
const skill = (name, more = "") => `---\nname: ${name}\ndescription: About ${name}.\n${more}---\nSteps of ${name}.\n`;
/** Codex's default model reaches the shell through a script. */
const script = (tool, input) => ({ name: "exec", input: `text(await tools.${tool}(${json(input)}));` });

const PI = {
  folder: ".pi/agent",
  logs: ".pi/agent/sessions/**/*.jsonl",
  files: {
    "h/.pi/agent/models.json": json({
      providers: {
        "stand-in": { baseUrl: url, api: "anthropic-messages", apiKey: "placeholder", models: [{ id: "stand-in" }] },
      },
    }),
  },
  command: [process.execPath, installed(".bin/pi"), "--provider", "stand-in", "--model", "stand-in", "-p"],
  env: { PI_OFFLINE: "1" },
};
const CLAUDE = {
  folder: ".claude",
  logs: ".claude/projects/**/*.jsonl",
  command: [...claude.program.words, "-p"],
  env: { ...claude.program.env, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "placeholder" },
};
const CODEX = {
  folder: ".codex",
  logs: ".codex/sessions/**/*.jsonl",
  command: [...codex.against(url), "exec", "--skip-git-repo-check"],
};
const COPILOT = {
  folder: ".copilot",
  logs: ".copilot/session-state/*/events.jsonl",
  command: [...copilot.program.words, "--allow-all-tools", "-p"],
  env: {
    ...copilot.program.env,
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_API_KEY: "placeholder",
    COPILOT_MODEL: "claude-sonnet-4.5",
  },
};
const OPENCODE = {
  folder: ".config/opencode",
  database: ".local/share/opencode/opencode.db",
  tables: ["session", "message", "part"],
  command: [...opencode.program.words, "run", "--title", "t", "-m", "standin/m"],
  env: {
    ...opencode.program.env,
    // Its skill tool needs ripgrep, which Codex brings along.
    PATH: `${process.env.PATH}:${dirname(fs.globSync(installed("@openai/**/rg"))[0])}`,
    OPENCODE_CONFIG_CONTENT: json({
      share: "disabled",
      snapshot: false,
      enabled_providers: ["standin"],
      provider: {
        standin: { npm: "@ai-sdk/anthropic", options: { baseURL: url, apiKey: "placeholder" }, models: { m: {} } },
      },
    }),
  },
};
const OPENCODE_2 = {
  ...OPENCODE,
  tables: ["session_v2", "session_message"],
  command: [...opencode2.program.words, "run", "--standalone", "--title", "t", "-m", "standin/m"],
};
const post = (path, body) => [
  ...opencode2.program.words,
  "api",
  "--standalone",
  "POST",
  `/api/${path}`,
  "-d",
  json(body),
];

/**
 * `turns` gives, for the file of the skill `by-model`, each conversation's prompt and then the model's calls.
 * A list in place of a prompt is a whole command.
 */
const SAMPLES = {
  pi: { ...PI, turns: (path) => [["hello", { name: "read", input: { path } }], ["/skill:by-command go"]] },
  "pi-nested": {
    ...PI,
    command: [...PI.command.slice(0, -1), "--tools", "read,codemode", "-p"],
    turns: (path) => [["hello", { name: "codemode", input: { code: `return await tools.read(${json({ path })});` } }]],
  },
  claude: { ...CLAUDE, turns: () => [["hello", { name: "Skill", input: { skill: "by-model" } }], ["/by-command go"]] },
  "claude-nested": {
    ...CLAUDE,
    files: {
      "h/.claude/skills/by-model/SKILL.md": skill("by-model", "context: fork\n"),
      "h/.claude/skills/by-command/SKILL.md": skill("by-command", "context: fork\n"),
      "h/.claude/skills/preloaded/SKILL.md": skill("preloaded"),
      "h/.claude/agents/clerk.md": skill("clerk", "skills: [preloaded]\n"),
      "h/.claude/commands/legacy.md": skill("legacy"),
    },
    turns: () => [
      ["hello", { name: "Skill", input: { skill: "by-model" } }],
      ["/by-command go"],
      ["hello", { name: "Agent", input: { subagent_type: "clerk", description: "Go", prompt: "go" } }],
      ["/legacy go"],
    ],
    also: {
      "claude-counts.json": (home) =>
        json({ skillUsage: JSON.parse(readFileSync(join(home, ".claude.json"))).skillUsage }),
    },
  },
  codex: { ...CODEX, turns: (path) => [["hello", script("exec_command", { cmd: `cat ${path}` })], ["$by-command go"]] },
  "codex-nested": {
    ...CODEX,
    turns: (path) => [
      [
        "hello",
        script("exec_command", { cmd: `sed -n 1,3p ${path}` }),
        script("exec_command", { cmd: `sed -n 4,9p ${path}` }),
        script(
          "apply_patch",
          "*** Begin Patch\n*** Add File: a.md\n+For this type of task see skills/unused/SKILL.md\n*** End Patch",
        ),
      ],
      ["hello", script("exec_command", { cmd: "cat SKILL.md", workdir: dirname(path) })],
    ],
  },
  copilot: { ...COPILOT, turns: () => [["hello", { name: "skill", input: { skill: "by-model" } }]] },
  "copilot-repeated": {
    ...COPILOT,
    turns: () => [["hello", ...Array(2).fill({ name: "skill", input: { skill: "by-model" } })]],
  },
  gemini: {
    folder: ".gemini",
    logs: ".gemini/tmp/*/chats/**/*.jsonl",
    files: { "h/.gemini/settings.json": json(gemini.QUIET) },
    command: [...gemini.program.words, "--yolo", "-m", "gemini-2.5-pro", "-p"],
    env: { ...gemini.program.env, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    turns: () => [["hello", { name: "activate_skill", input: { name: "by-model" } }], ["/by-command go"]],
  },
  opencode: {
    ...OPENCODE,
    turns: () => [["hello", { name: "skill", input: { name: "by-model" } }], ["--command=by-command"]],
  },
  opencode2: {
    ...OPENCODE_2,
    turns: () => [
      [[...OPENCODE_2.command, "--session", "ses_first", "hello"], { name: "skill", input: { id: "by-model" } }],
      // What its terminal interface sends for a skill that the user picks.
      [post("session/ses_first/prompt", { text: "@by-command go", skills: [{ id: "by-command" }], resume: false })],
      [[...OPENCODE_2.command, "--session", "ses_first", "go on"]],
      [[...OPENCODE_2.command, "--session", "ses_first", "--fork", "hello"]],
    ],
  },
  "opencode2-upgraded": {
    ...OPENCODE_2,
    tables: [...OPENCODE.tables, ...OPENCODE_2.tables],
    turns: () => [
      [[...OPENCODE.command, "hello"], { name: "skill", input: { name: "by-model" } }],
      [[...OPENCODE.command, "--command=by-command"]],
      ["hello", { name: "skill", input: { id: "by-model" } }],
      [[...OPENCODE.command, "hello"], { name: "skill", input: { name: "by-model" } }],
    ],
  },
};

/** Keeps single words, the short strings about a loaded skill, and the listing's entry for `unused`. */
function withoutProse(key, value) {
  if (["tools", "toolsAdded"].includes(key) && value?.[0]?.name) return "…";
  if (typeof value !== "string" || !/\s/.test(value)) return value;
  const entry = value.match(/^- unused: .*|<skill>\s*<name>unused<[^]*?<\/skill>/m);
  if (entry) return `…\n${entry[0]}\n…`;
  const short = value.replace(/^(Relative paths|Note:) .*|loaded successfully.*/gm, "…");
  return /by-(model|command)|preloaded|legacy|SKILL\.md/.test(value) && value.length < 400 ? short : "…";
}
const cleaned = (line) => json(JSON.parse(line), withoutProse);

/** The tables about conversations, as statements that make them again. */
function asSql(file, tables) {
  const database = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(file);
  const literal = ([column, value]) => {
    if (typeof value !== "string") return String(value ?? "NULL");
    return `'${(column === "data" ? cleaned(value) : value).replaceAll("'", "''")}'`;
  };
  const lines = ["PRAGMA foreign_keys = OFF;"];
  for (const table of tables) {
    lines.push(`${database.prepare("SELECT sql FROM sqlite_master WHERE name = ?").get(table).sql};`);
    for (const row of database.prepare(`SELECT * FROM ${table}`).all())
      lines.push(`INSERT INTO ${table} VALUES (${Object.entries(row).map(literal).join(", ")});`);
  }
  database.close();
  return lines.join("\n");
}

async function record(name, { folder, logs, database, tables, command, env, turns, also = {} }, place) {
  const save = (file, text) => writeFileSync(join(outDir, file), `${text.replaceAll(place.home, "$HOME")}\n`);
  const paths = new Set();
  for (const [prompt, ...calls] of turns(join(place.home, folder, "skills/by-model/SKILL.md"))) {
    model.calls.push(...calls);
    if (Array.isArray(prompt)) await succeed(place, prompt, env);
    else if (!(await output(place, [...command, prompt], env)).includes("Done."))
      throw new Error(`${name} did not answer "${prompt}"`);
    if (logs) for (const path of fs.globSync(join(place.home, logs))) paths.add(path);
  }
  const lines = [...paths].flatMap((path) => readFileSync(path, "utf8").trim().split("\n"));
  if (logs) save(`${name}.jsonl`, lines.map(cleaned).join("\n"));
  if (database) save(`${name}.sql`, asSql(join(place.home, database), tables));
  for (const [file, read] of Object.entries(also)) save(file, read(place.home));
  for (const path of paths) console.log(path.replace(place.home, "$HOME"));
}

mkdirSync(outDir, { recursive: true });
for (const name of chosen.length ? chosen : Object.keys(SAMPLES)) {
  const sample = SAMPLES[name];
  const skills = ["by-model", "by-command", "unused"].map((one) => [
    `h/${sample.folder}/skills/${one}/SKILL.md`,
    skill(one),
  ]);
  const files = { ...Object.fromEntries(skills), ...sample.files };
  await withTree({ files, cwd: "h/project" }, (place) => record(name, sample, place));
}
model.close();

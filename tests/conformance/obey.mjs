// node obey.mjs SKILLSCOPE [--only PATTERN] [AGENT]...
// Makes each kind of change with Skillscope, then asks the real agent whether it did as promised.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { comparable, differences } from "./answer.mjs";
import { isolate } from "./sandbox.mjs";
import { madeBy } from "./setup.mjs";
import { report, skillscope } from "./skillscope.mjs";
import { withTree } from "./tree.mjs";

isolate();
const ROOTS = {
  pi: ".pi/agent",
  claude: ".claude",
  codex: ".codex",
  gemini: ".gemini",
  opencode: ".config/opencode",
  opencode2: ".config/opencode",
  copilot: ".copilot",
  qwen: ".qwen",
  kimi: ".kimi-code",
  cline: ".cline",
  droid: ".factory",
  amp: ".config/amp",
  openclaw: ".openclaw",
  hermes: ".hermes",
  kilo: ".kilo",
  vscode: ".copilot",
  antigravity: ".gemini/config",
};
const { values, positionals } = parseArgs({
  options: { only: { type: "string", default: "" } },
  allowPositionals: true,
});
const [binary, ...chosen] = positionals;
const skill = (name, description = name) => `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`;
const TRUST = {
  "h/.pi/agent/trust.json": '{"$ROOT/r":true}',
  "h/.gemini/trustedFolders.json": '{"$ROOT":"TRUST_FOLDER"}',
  "r/.git/HEAD": "ref: refs/heads/main\n",
};

const SETS = ["set add A a", "set add B b"];

const MARKETPLACE = {
  "m/.claude-plugin/marketplace.json": '{"name":"m","owner":{"name":"o"},"plugins":[{"name":"p","source":"./p"}]}',
  "m/p/.claude-plugin/plugin.json": '{"name":"p"}',
  "m/p/gemini-extension.json": '{"name":"p","version":"1.0.0"}',
  "m/p/skills/a/SKILL.md": skill("a"),
};
const installing = (agent, verb) => [
  "p@m",
  "publish m",
  `${agent} plugin marketplace add example/m`,
  `${agent} plugin ${verb} p@m`,
];
/** The plugin's id, and the agent's own commands that install it. */
const WITH_A_PLUGIN = {
  claude: installing("claude", "install"),
  codex: installing("codex", "add"),
  copilot: installing("copilot", "install"),
  gemini: ["p", "gemini extensions link $ROOT/m/p --consent"],
};

const SWITCHING = ["switch off", "switch off, rename", "switch on"];
const IN_A_PROJECT = ["share in the project", "shelve sets"];
/** Four agents have no switch, two read no project, and Kilo Code follows no link out of one, so it keeps one to the shelf. */
const IMPOSSIBLE = {
  kimi: SWITCHING,
  amp: SWITCHING,
  vscode: SWITCHING,
  antigravity: SWITCHING,
  openclaw: IN_A_PROJECT,
  hermes: IN_A_PROJECT,
  kilo: ["share in the project"],
};

const asIs = (text) => text;
const withLines = (lines) => (text) => text.replace("\n---", `\n${lines}\n---`);
/** What an author meant as the description, and how their file spoils it. */
const FAULTS = {
  "Use for: reports": asIs,
  "Tags #like this": asIs,
  "Cut --- here": asIs,
  "[WIP] `x` y": asIs,
  "lower case": asIs,
  "wrapped to the margin": (text) => text.replace(" to the", "\nto the"),
  "two hints": withLines("argument-hint: [a] [b]"),
  repeated: withLines("description: repeated"),
  tabs: withLines("metadata:\n\tk: v"),
  "quoted flag": withLines('disable-model-invocation: "false"'),
  "a BOM": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "blank first": (text) => `\n${text}`,
  "no name": (text) => text.replace(/name:.*\n/, ""),
  "UTF-16 文": (text) => ({ base64: Buffer.from(`\ufeff${text}`, "utf16le").toString("base64") }),
};

/** Each scenario: files, commands, the descriptions that the model should then be told of, and any setup. */
function scenarios(agent) {
  const faulty = Object.entries(FAULTS).map(([meant, spoil], n) => [
    `h/${ROOTS[agent]}/skills/s${n}/${meant === "lower case" ? "skill" : "SKILL"}.md`,
    spoil(skill(`s${n}`, meant)),
  ]);
  const own = `h/${ROOTS[agent]}/skills`;
  const two = { [`${own}/a/SKILL.md`]: skill("a"), [`${own}/b/SKILL.md`]: skill("b") };
  const all = {
    hide: [
      two,
      ["hide a"],
      ["gemini", "opencode", "cline", "amp", "hermes", "kilo"].includes(agent) ? ["a", "b"] : ["b"],
    ],
    "switch off": [two, ["disable a"], ["b"]],
    "switch off, rename": [two, ["disable a", "rename a c"], ["b"]],
    "switch on": [two, ["disable a b", "enable a"], ["a"]],
    share: [{ "store/a/SKILL.md": skill("a") }, ["share ../store/a"], ["a"]],
    "share in the project": [{ "store/a/SKILL.md": skill("a") }, ["share ../store/a --scope project"], ["a"]],
    fix: [Object.fromEntries(faulty), ["check --fix"], Object.keys(FAULTS).sort()],
    "merge copies": [{ ...two, "h/.agents/skills/a/SKILL.md": skill("a") }, ["dedupe --yes"], ["a", "b"]],
    "shelve sets": [two, [...SETS, "set shelve A --yes", "set shelve B --yes", "set use A --yes"], ["a"]],
    "use a set, then none": [two, [...SETS, "set use A --yes", "set use --yes"], ["a", "b"]],
    new: [{}, ["new a --description a:#---"], ["a:#---"]],
  };
  if (["pi", "claude", "gemini", "opencode", "opencode2", "qwen", "droid", "kilo"].includes(agent)) {
    all["switch off in the project"] = [two, ["disable a --scope project"], ["b"]];
    all["use one set, then another"] = [two, [...SETS, "set use A --yes", "set use B --yes"], ["b"]];
  }
  if (agent in WITH_A_PLUGIN) {
    const [plugin, ...setup] = WITH_A_PLUGIN[agent];
    const files = { ...MARKETPLACE, [`${own}/b/SKILL.md`]: skill("b") };
    // Gemini CLI's own switch for the user reaches only what is inside the home, so ours falls to the project's.
    all["plugin off"] = [files, [`plugin disable ${plugin}`], ["b"], setup];
    all["plugin on"] = [files, [`plugin disable ${plugin}`, `plugin enable ${plugin}`], ["a", "b"], setup];
  }
  if (!["pi", "codex"].includes(agent)) return all;
  const rivals = {
    "r/.agents/skills/a/SKILL.md": skill("a", "project"),
    [`${own}/a/SKILL.md`]: skill("a", "user"),
    "h/.agents/skills/a/SKILL.md": skill("a", "shared"),
  };
  all.prefer = [rivals, ["prefer ~/.agents/skills/a"], ["shared"]];
  if (agent !== "pi") return all;
  const packaged = {
    "h/.pi/agent/settings.json": '{"packages":["./one","./two"]}',
    "h/.pi/agent/one/skills/a/SKILL.md": skill("a", "one"),
    "h/.pi/agent/two/skills/a/SKILL.md": skill("a", "two"),
  };
  return {
    ...all,
    "prefer in the project": [rivals, ["prefer ~/.agents/skills/a --scope project"], ["shared"]],
    "prefer, then change one's mind": [rivals, ["prefer ~/.agents/skills/a", "prefer ~/.pi/agent/skills/a"], ["user"]],
    "prefer a package's": [packaged, ["prefer ~/.pi/agent/two/skills/a"], ["two"]],
    "prefer a package's in the project": [packaged, ["prefer ~/.pi/agent/two/skills/a --scope project"], ["two"]],
    "keep both": [rivals, ["rename ~/.agents/skills/a b"], ["project", "shared"]],
    trash: [rivals, ["remove .agents/skills/a"], ["user"]],
    "one copy and a link": [{ ...two, "h/.agents/skills/a": { link: `$ROOT/${own}/a` } }, [], ["a", "b"]],
  };
}

async function faults(agent, place, commands, promised) {
  const { run, verdicts } = skillscope(resolve(binary), agent, place);
  for (const command of commands) run(...command.split(" "));
  const { ask } = await import(`./agents/${agent}.mjs`);
  const real = (await ask(place)).skills.map((found) => comparable(found, place.root));
  const told = real.filter(({ status }) => status === "listed").map(({ description }) => description);
  return [
    ...(told.sort().join() === promised.join() ? [] : [`listed ${told}, not ${promised}`]),
    ...differences(agent, real, verdicts()),
  ];
}

async function play(agent, [own, commands, promised, setup]) {
  const files = { ...TRUST, ...own };
  const { program } = await import(`./agents/${agent}.mjs`);
  const made = setup && (await madeBy(program, { files, setup }));
  return withTree({ files, made }, (place) => faults(agent, place, commands, promised));
}

function* checks() {
  for (const agent of chosen.length ? chosen : Object.keys(ROOTS))
    for (const [title, scenario] of Object.entries(scenarios(agent)))
      if (new RegExp(values.only).test(title) && !IMPOSSIBLE[agent]?.includes(title))
        yield [`${agent}: ${title}`, play(agent, scenario)];
}

await report(checks());

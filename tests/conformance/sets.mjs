// node sets.mjs SKILLSCOPE [AGENT]...
// Gives projects their sets, lets things happen to them, and asks the real agents what they list in the end.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { comparable, differences } from "./answer.mjs";
import { isolate } from "./sandbox.mjs";
import { report, skillscope } from "./skillscope.mjs";
import { withTree } from "./tree.mjs";

isolate();
const [binary, ...chosen] = process.argv.slice(2);
const AGENTS = chosen.length ? chosen : ["pi", "claude", "codex", "opencode", "gemini", "copilot"];
const skill = (name) => `---\nname: ${name}\ndescription: Does ${name}.\n---\nSteps.\n`;

const FILES = {
  "h/.agents/skills/css/SKILL.md": skill("css"),
  "h/.agents/skills/sql/SKILL.md": skill("sql"),
  "h/.agents/skills/tax/SKILL.md": skill("tax"),
  "h/.claude/skills/css": { link: "../../.agents/skills/css" },
  "h/.claude/skills/etl/SKILL.md": skill("etl"),
  "h/.pi/agent/skills/html/SKILL.md": skill("html"),
  "h/.pi/agent/trust.json": '{"$ROOT":true}',
  "h/.gemini/trustedFolders.json": '{"$ROOT":"TRUST_FOLDER"}',
  "h/.codex/config.toml": "",
  "h/.copilot/settings.json": "{}",
  "h/.config/opencode/opencode.json": "{}",
  "h/.claude/settings.json": '{"enabledPlugins":{"kit@m":true},"skillOverrides":{"css":"name-only"}}',
  "h/.claude/plugins/known_marketplaces.json":
    '{"m":{"source":{"source":"directory","path":"$ROOT/m"},"installLocation":"$ROOT/m","lastUpdated":"2026-01-01T00:00:00.000Z"}}',
  "h/.claude/plugins/installed_plugins.json":
    '{"version":2,"plugins":{"kit@m":[{"scope":"user","installPath":"$ROOT/m/kit","version":"1.0.0"}]}}',
  "m/.claude-plugin/marketplace.json": '{"name":"m","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}',
  "m/kit/.claude-plugin/plugin.json": '{"name":"kit"}',
  "m/kit/skills/pdf/SKILL.md": skill("pdf"),
  "r/opencode.json": '{"$schema":"https://opencode.ai/config.json"}',
};
const START = [
  "r: git init -q",
  "r: git add -A",
  "r: git commit -qm start",
  "r: set add web css html",
  "r: set add data sql etl",
];
const WEB = ["css", "html"];
const DATA = ["etl", "sql"];

/** The steps, each with the folder that it is taken in, and then the names that each project wants. */
const LIVES = {
  "a clean and a repair": [["r: set use web --yes", "r: git clean -fdxq", "r: set use web --yes"], { r: WEB }],
  "a move, the shelf and other sets": [
    ["r: set use web --yes", ".: mv r moved", "moved: set shelve web --yes", "moved: set use data --yes"],
    { moved: DATA },
  ],
  "a worktree that follows": [
    ["r: set shelve web --yes", "r: set use web --yes", "r: git worktree add -q ../topic", "r: set repair --yes"],
    { topic: WEB },
  ],
  "a worktree with its own sets": [
    [
      "r: set use web --yes",
      "r: git worktree add -q ../topic",
      "topic: set use data --with shelve:web --with shelve:data --yes",
      "topic: set keep tax",
    ],
    { r: WEB, topic: [...DATA, "tax"] },
  ],
};

function take(step, agent, place) {
  const [folder, line] = step.split(": ");
  const [program, ...words] = line.split(" ");
  const cwd = join(place.root, folder);
  if (program === "set") return skillscope(resolve(binary), agent, { ...place, cwd }).run(program, ...words);
  const identity = program === "git" ? ["-c", "user.name=Example", "-c", "user.email=example@example.invalid"] : [];
  return execFileSync(program, [...identity, ...words], { cwd, env: { PATH: process.env.PATH, HOME: place.home } });
}

/** The agent must list what is wanted, but for what Skillscope reports as unmet. */
async function faults(agent, place, wanted) {
  const { run, verdicts } = skillscope(resolve(binary), agent, place);
  const unmet = JSON.parse(run("set", "list", "--json")).unmet.filter((one) => one.agent === agent);
  const names = (gap) => unmet.filter((one) => one.gap === gap).flatMap(({ skills }) => skills);
  const promised = [...wanted, ...names("stays-on")].filter((name) => !names("missing").includes(name)).sort();
  const { ask } = await import(`./agents/${agent}.mjs`);
  const predicted = verdicts();
  const real = (await ask(place)).skills.map((found) => comparable(found, place.root));
  const listed = real.filter(({ status }) => status === "listed").map(({ name }) => name);
  return [
    ...(listed.sort().join() === promised.join() ? [] : [`listed ${listed}, not ${promised}`]),
    ...names("missing").map((name) => `${name} is missing`),
    ...differences(agent, real, predicted),
  ];
}

function* checks() {
  for (const agent of AGENTS)
    for (const [title, [steps, projects]] of Object.entries(LIVES))
      for (const [project, wanted] of Object.entries(projects)) {
        const live = (place) => {
          for (const step of [...START, ...steps]) take(step, agent, place);
          return faults(agent, { ...place, cwd: join(place.root, project) }, wanted);
        };
        yield [`${agent}: ${title}, in ${project}`, withTree({ files: FILES }, live)];
      }
}

await report(checks());

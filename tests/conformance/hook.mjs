// node hook.mjs SKILLSCOPE [AGENT]...
// Has each real agent run `snapshot` when it starts, and looks for the versions that only this can have recorded.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isolate, latest } from "./sandbox.mjs";
import { report, skillscope } from "./skillscope.mjs";
import { withTree } from "./tree.mjs";

isolate();
const [binary, ...chosen] = process.argv.slice(2);
/** The folder of each agent's settings and skills, a project's if that differs, and what turns all its hooks off. */
const AGENTS = {
  claude: { folder: ".claude", allOff: { disableAllHooks: true } },
  gemini: { folder: ".gemini", allOff: { hooksConfig: { enabled: false } } },
  qwen: { folder: ".qwen", allOff: { disableAllHooks: true } },
  copilot: { folder: ".copilot", inProject: ".github", allOff: { disableAllHooks: true } },
};
const OWN_HOOK = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch $ROOT/ran" }] }] } };
const LIVES = {
  "the hook": { records: true },
  "a path with a space and an apostrophe": { records: true, copy: "Jo's programs/skillscope" },
  "an undo": { records: false, after: ["undo"] },
  "the hook taken out": { records: false, after: ["hook", "--off"] },
  "all hooks off": { records: false, isAllOff: true },
};
const skill = (name, body) => `---\nname: ${name}\ndescription: Does ${name}.\n---\n${body}`;
const BETWEEN = "Édited outside, \r\nwith no last line end";
const IDS_AND_TIMES = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+/g;
const settingsOf = (agent) => `h/${AGENTS[agent].folder}/settings.json`;
const skillsOf = (agent) => [
  ["mine", `h/${AGENTS[agent].folder}/skills/mine/SKILL.md`],
  ["ours", `r/${AGENTS[agent].inProject ?? AGENTS[agent].folder}/skills/ours/SKILL.md`],
];

const treeOf = (agent) => ({
  files: {
    ...Object.fromEntries(skillsOf(agent).map(([name, path]) => [path, skill(name, "First.\n")])),
    [settingsOf(agent)]: JSON.stringify(OWN_HOOK),
    "h/.gemini/trustedFolders.json": '{"$ROOT":"TRUST_FOLDER"}',
  },
});

/** Starts the agent, and gives the lines of its first request, without what is new in each run. */
async function start(agent, place) {
  latest.request = [];
  await (await import(`./agents/${agent}.mjs`)).ask(place);
  if (!latest.request.length) throw new Error("the agent made no request");
  return latest.request.flatMap((text) => text.replace(IDS_AND_TIMES, "").split("\n"));
}

/** `versions` takes a snapshot too, so the skills are edited again first. Only the hook can have seen what was between. */
async function faults(agent, place, { records, copy, after, isAllOff = false }) {
  const at = (path) => join(place.root, path);
  if (copy) {
    mkdirSync(dirname(at(copy)));
    copyFileSync(binary, at(copy));
  }
  const { run } = skillscope(copy ? at(copy) : resolve(binary), agent, place);
  const edit = (body) => skillsOf(agent).forEach(([name, path]) => writeFileSync(at(path), skill(name, body)));
  run("snapshot");
  run("hook");
  if (after) run(...after);
  if (isAllOff) {
    const file = at(settingsOf(agent));
    const settings = JSON.parse(readFileSync(file, "utf8"));
    const { allOff } = AGENTS[agent];
    writeFileSync(file, JSON.stringify({ ...settings, ...allOff }));
  }
  edit(BETWEEN);
  await start(agent, place);
  edit("Last.\n");
  const found = existsSync(at("ran")) === isAllOff ? [`the user's own hook ${isAllOff ? "ran" : "did not run"}`] : [];
  for (const [name, path] of skillsOf(agent)) {
    const makers = JSON.parse(run("versions", name, "--json")).versions.map(({ by }) => by);
    if (makers.join() !== (records ? "found,outside,outside" : "found,outside"))
      found.push(`${name} has the versions ${makers}`);
    else if (records) {
      run("restore", name, "--version", "2", "--yes");
      if (!readFileSync(at(path)).equals(Buffer.from(skill(name, BETWEEN)))) found.push(`${name} came back changed`);
    }
  }
  return found;
}

/** The model must be sent the same with the hook as without, even when there is an edit to record. */
async function faultsInRequest(agent, place) {
  const { run } = skillscope(resolve(binary), agent, place);
  run("snapshot");
  const without = await start(agent, place);
  run("hook");
  for (const [name, path] of skillsOf(agent)) writeFileSync(join(place.root, path), skill(name, BETWEEN));
  const added = (await start(agent, place)).filter((line) => !without.includes(line));
  return added.map((line) => `it adds "${line}"`);
}

function* checks() {
  for (const agent of chosen.length ? chosen : Object.keys(AGENTS)) {
    if (!AGENTS[agent]) throw new Error(`${agent} is not one of ${Object.keys(AGENTS).join(", ")}`);
    for (const [title, life] of Object.entries(LIVES))
      yield [`${agent}: ${title}`, withTree(treeOf(agent), (place) => faults(agent, place, life))];
    yield [`${agent}: the request`, withTree(treeOf(agent), (place) => faultsInRequest(agent, place))];
  }
}
await report(checks());

import { json, NAMES, skillsIn, table } from "./draw.mjs";

const OWN = "h/.openclaw";
const KEYS = [...NAMES, "key"];
const VARIABLES = ["TIDE", "HARBOUR"];
const PLUGINS = ["p", "q"];
const OTHER_ROOTS = [
  `${OWN}/workspace/.agents/skills`,
  `${OWN}/agents/main/agent/workshop-skills`,
  `${OWN}/agents/work/agent/workshop-skills`,
  "h/.openclaw-work/workspace/skills",
  "h/work/skills",
  "h/more",
  "h/kit",
];

const maybe = (draw, percent, value) => (draw.chance(percent) ? value : undefined);

function frontmatter(draw) {
  if (draw.chance(65)) return [];
  const variable = draw.pick(VARIABLES);
  const requires = draw.pick([
    { env: [variable] },
    { env: variable },
    { config: ["browser.enabled"] },
    { bins: ["sh"] },
  ]);
  const asked = {
    skillKey: maybe(draw, 40, draw.pick(KEYS)),
    requires: maybe(draw, 60, requires),
    primaryEnv: maybe(draw, 40, variable),
    always: maybe(draw, 10, true),
  };
  return [`metadata: ${json({ [draw.pick(["openclaw", "openclaw", "clawdbot"])]: asked })}`];
}

/** Among several agents, its list answers only for the one whose workspace holds the working folder. */
function agents(draw, cwd) {
  const allowed = () => maybe(draw, 30, draw.some(KEYS, 70));
  const defaults = { skills: allowed(), workspace: maybe(draw, 20, "~/work") };
  const id = draw.pick(["main", "work"]);
  const entry = { skills: allowed(), workspace: maybe(draw, 25, "~/work") };
  const here = { ...entry, workspace: `$ROOT/${cwd}` };
  return draw.pick([
    { defaults },
    { defaults },
    { defaults, entries: { [id]: entry } },
    { defaults, list: [{ id, ...entry }] },
    { defaults, ownership: "explicit", entries: { main: { skills: allowed() }, work: here } },
  ]);
}

const entries = (draw) =>
  table(draw.some(KEYS, 30), () =>
    draw.pick([{ enabled: false }, { enabled: false }, { enabled: true }, { apiKey: "x" }, { env: { TIDE: "high" } }]),
  );

const skills = (draw) => ({
  entries: entries(draw),
  load: {
    extraDirs: draw.some(["~/more", "${HOME}/kit", "~/${TIDE}"], 30),
    allowSymlinkTargets: draw.some(["~/kit"], 50),
  },
});

function settings(draw, cwd) {
  const text = json({
    $include: maybe(draw, 25, ["parts/base.json"]),
    agents: agents(draw, cwd),
    skills: { ...skills(draw), $include: maybe(draw, 25, "./parts/skills.json") },
    env: maybe(draw, 25, { vars: { [draw.pick(VARIABLES)]: "more" } }),
    browser: maybe(draw, 15, { enabled: false }),
    plugins: maybe(draw, 50, {
      enabled: maybe(draw, 10, false),
      allow: maybe(draw, 25, [draw.pick(PLUGINS)]),
      deny: draw.some(PLUGINS, 15),
      entries: table(draw.some(PLUGINS, 40), () => ({ enabled: draw.chance(50) })),
    }),
  });
  return draw.chance(50) ? text : `// Mine.\n${text.replace(/"([\w$]+)":/g, "$1: ").replaceAll('"', "'")}`;
}

function plugin(draw, id) {
  const folder = `${draw.pick([OWN, OWN, `${OWN}/workspace/.openclaw`])}/extensions/${id}`;
  const native = [
    [`${folder}/openclaw.plugin.json`, json({ id, configSchema: { type: "object" }, skills: ["./skills"] })],
    [`${folder}/index.js`, "export default { register() {} };\n"],
  ];
  const borrowed = [[`${folder}/.claude-plugin/plugin.json`, json({ name: id })]];
  return [...draw.pick([native, borrowed]), ...skillsIn(draw, `${folder}/skills`, 25, frontmatter)];
}

const variables = (draw) =>
  draw
    .some(VARIABLES, 50)
    .map((name) => `${draw.pick(["", "export "])}${name}=${draw.pick(["more", '"kit"', ""])}\n`)
    .join("");

function link(draw) {
  const root = draw.pick([`${OWN}/skills`, `${OWN}/workspace/skills`, "h/more"]);
  return [
    ["h/kit/linked/SKILL.md", "---\nname: linked\ndescription: Linked.\n---\nSteps.\n"],
    [`${root}/linked`, { link: "$ROOT/h/kit/linked" }],
  ];
}

export default {
  user: [".openclaw", ".agents", ".openclaw/workspace"],
  project: [],
  density: 25,
  frontmatter,
  // The settings are written here, since they need the working folder and the files that they include.
  files: (draw, cwd) => [
    [`${OWN}/openclaw.json`, settings(draw, cwd)],
    [`${OWN}/parts/base.json`, json({ skills: { $include: "skills.json", entries: entries(draw) } })],
    [`${OWN}/parts/skills.json`, json(skills(draw))],
    ...[...OTHER_ROOTS, `${cwd}/skills`].flatMap((root) => skillsIn(draw, root, 18, frontmatter)),
    ...draw.some(PLUGINS, 40).flatMap((id) => plugin(draw, id)),
    ...draw.some([`${OWN}/.env`, "h/.config/openclaw/gateway.env"], 35).map((file) => [file, variables(draw)]),
    ...(draw.chance(40) ? link(draw) : []),
  ],
  env: (draw) =>
    Object.fromEntries(
      draw.some(
        [
          ["TIDE", "kit"],
          ["OPENCLAW_PROFILE", "work"],
          ["OPENCLAW_WORKSPACE_DIR", "$ROOT/h/work"],
          ["OPENCLAW_STATE_DIR", "$ROOT/h/.openclaw"],
        ],
        12,
      ),
    ),
};

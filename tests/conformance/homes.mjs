// Makes up homes: skills at every level, settings at every level, plugins, subfolders and worktrees.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { dice, json, NAMES, skill, skillsIn, table } from "./homes/draw.mjs";

const REPOSITORY = [
  ["r/.git/HEAD", "ref: refs/heads/main\n"],
  ["r/.git/objects", { dir: true }],
  ["r/.git/refs", { dir: true }],
];
const WORKTREE = [
  ["r/.git/worktrees/w/HEAD", "ref: refs/heads/w\n"],
  ["r/.git/worktrees/w/gitdir", "$ROOT/w/.git\n"],
  ["r/.git/worktrees/w/commondir", "../..\n"],
  ["w/.git", "gitdir: $ROOT/r/.git/worktrees/w\n"],
];
const PROJECT_FOLDERS = ["r", "r/app", "r/app/web", "w", "w/app"];
const PLUGINS = ["p", "q"];

/** The layouts that public marketplaces have: a folder for each plugin, one folder for all, or a skill for each. */
function marketplace(draw, isShared) {
  const files = [];
  const plugins = PLUGINS.map((name) => {
    const folder = isShared ? "m" : `m/${name}`;
    const entry = { name, description: "Skills.", source: isShared ? "./" : `./${name}` };
    if (!isShared && draw.chance(20)) {
      files.push(skill(draw, folder, draw.pick(NAMES)));
      return entry;
    }
    const own = [
      skill(draw, `${folder}/skills/base`, "base"),
      ...skillsIn(draw, `${folder}/skills`),
      ...skillsIn(draw, `${folder}/more`, 20),
    ];
    const paths = () => draw.some(own, 50).map(([file]) => `.${file.slice(folder.length, -"/SKILL.md".length)}`);
    files.push(...own);
    if (!isShared && draw.chance(60))
      files.push([
        `${folder}/.claude-plugin/plugin.json`,
        json({ name, skills: draw.chance(40) ? paths() : undefined }),
      ]);
    else if (draw.chance(70)) Object.assign(entry, { strict: false, skills: paths() });
    return entry;
  });
  return [...files, ["m/.claude-plugin/marketplace.json", json({ name: "m", owner: { name: "Example" }, plugins })]];
}

const pluginIds = (draw) => draw.some(PLUGINS, 25).map((name) => `${name}@m`);
const enabledPlugins = (draw) => table(pluginIds(draw), () => draw.chance(50));
const tomlPlugins = (draw) =>
  pluginIds(draw)
    .map((id) => `[plugins."${id}"]\nenabled = ${draw.chance(50)}\n`)
    .join("");

const NO_FILES = { user: [], project: [], admin: [] };

/** For each agent: its folders for skills, its files for settings, what goes into one, and how a plugin is installed. */
const AGENTS = {
  pi: {
    user: [".pi/agent", ".agents"],
    project: [".pi", ".agents"],
    settingsFiles: { user: [".pi/agent/settings.json"], project: [".pi/settings.json"], admin: [] },
    settings: (draw) =>
      json({ skills: draw.some(NAMES, 25).map((name) => `${draw.pick(["!", "-skills/", "+skills/"])}${name}`) }),
    trust: (folder) => ["h/.pi/agent/trust.json", json({ [folder]: true })],
  },
  claude: {
    user: [".claude", ".agents"],
    project: [".claude"],
    settingsFiles: {
      user: [".claude/settings.json"],
      project: [".claude/settings.json", ".claude/settings.local.json"],
      admin: ["claude-code/managed-settings.json", "claude-code/managed-settings.d/team.json"],
    },
    settings: (draw, file) =>
      json({
        skillOverrides: table(draw.some(NAMES, 25), () => draw.pick(["on", "off", "name-only", "user-invocable-only"])),
        // It refuses to install what an administrator has switched off.
        enabledPlugins: file.startsWith("etc") ? {} : enabledPlugins(draw),
      }),
    install: (draw, id) => `install ${id} --scope ${draw.pick(["user", "user", "project", "local"])}`,
  },
  codex: {
    user: [".codex", ".agents"],
    project: [".codex", ".agents"],
    settingsFiles: { user: [], project: [".codex/config.toml"], admin: ["codex/config.toml"] },
    settings: tomlPlugins,
    trust: (folder) => ["h/.codex/config.toml", `[projects."${folder}"]\ntrust_level = "trusted"\n`],
    install: (_, id) => `add ${id}`,
  },
  gemini: {
    user: [".gemini", ".agents"],
    project: [".gemini", ".agents"],
    settingsFiles: {
      user: [".gemini/settings.json"],
      project: [".gemini/settings.json"],
      admin: ["gemini-cli/settings.json", "gemini-cli/system-defaults.json"],
    },
    settings: (draw) => json({ skills: { disabled: draw.some(NAMES, 20) } }),
    trust: (folder) => ["h/.gemini/trustedFolders.json", json({ [folder]: "TRUST_FOLDER" })],
  },
  opencode: {
    user: [".config/opencode", ".agents", ".claude"],
    project: [".opencode", ".agents", ".claude"],
    settingsFiles: {
      user: [".config/opencode/opencode.json"],
      project: ["opencode.json", ".opencode/opencode.json"],
      admin: ["opencode/opencode.json"],
    },
    settings: (draw) =>
      json({ permission: { skill: table(draw.some([...NAMES, "*i*"], 25), () => draw.pick(["allow", "deny"])) } }),
    // Which of two namesakes wins is a race, and a race shows nothing of the rules.
    density: 6,
  },
  copilot: {
    user: [".copilot", ".agents"],
    project: [".github", ".agents", ".claude"],
    settingsFiles: { user: [".copilot/settings.json"], project: [], admin: [] },
    settings: (draw) => json({ disabledSkills: draw.some(NAMES, 20) }),
    install: (_, id) => `install ${id}`,
  },
};

// The others have a file each in `homes`, where `frontmatter` adds lines to a skill, `files` adds files to the home, and
// `env` gives its variables.
for (const file of readdirSync(new URL("homes", import.meta.url)).filter((name) => name !== "draw.mjs"))
  AGENTS[basename(file, ".mjs")] = (await import(`./homes/${file}`)).default;

export const agentsWithHomes = Object.keys(AGENTS);

/** A case without its answer. */
export function randomHome(agent, seed) {
  const draw = dice(`${agent} ${seed}`);
  const { user, project, settingsFiles = NO_FILES, settings, trust, install, density = 18, ...own } = AGENTS[agent];
  const below = (bases, names) => bases.flatMap((base) => names.map((name) => `${base}/${name}`));
  const cwd = draw.pick(PROJECT_FOLDERS);
  const roots = [...below(["h"], user), ...below(PROJECT_FOLDERS, project)];
  const settingsAt = [
    ...below(["h"], settingsFiles.user),
    ...below(PROJECT_FOLDERS, settingsFiles.project),
    ...below(["etc"], settingsFiles.admin),
  ];
  const files = [
    [`h/${user[0]}`, { dir: true }],
    ...(cwd.startsWith("w") || draw.chance(85) ? [...REPOSITORY, ...WORKTREE] : []),
    ...roots.flatMap((root) => skillsIn(draw, `${root}/skills`, density, own.frontmatter)),
    ...draw.some(settingsAt, 40).map((file) => [file, settings(draw, file)]),
    ...(trust && draw.chance(75) ? [trust(`$ROOT/${draw.pick(["r", cwd])}`)] : []),
    ...(own.files?.(draw, cwd) ?? []),
  ];
  const home = { id: `random home ${seed}`, systems: ["linux"], cwd, env: own.env?.(draw) };
  if (install && draw.chance(70)) {
    const isShared = draw.chance(30);
    files.push(...marketplace(draw, isShared));
    const installs = draw.some(PLUGINS, 80).map((name) => install(draw, `${name}@m`));
    const source = draw.pick(["example/m", "$ROOT/m"]);
    const commands = [`marketplace add ${source}`, ...installs];
    home.setup = ["publish m", ...commands.map((command) => `${agent} plugin ${command}`)];
  }
  return { ...home, files: Object.fromEntries(files) };
}

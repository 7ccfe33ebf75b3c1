import { NAMES, skillsIn } from "./draw.mjs";

const OWN = "h/.hermes";
const PROFILE = `${OWN}/profiles/work`;
// Whether it has the browser, the web and the like depends on the machine.
const TOOLSETS = ["terminal", "file", "todo", "memory", "delegation", "cronjob"];
const ASKED = {
  toolsets: [...TOOLSETS, "kanban", "homeassistant", "unheard"],
  tools: ["terminal", "read_file", "todo", "delegate_task", "unheard"],
};

const list = (items) => `[${items.join(", ")}]`;

function frontmatter(draw) {
  const lines = draw.some([`platforms: ${draw.pick(["[macos]", "[linux, macos]"])}`, "environments: [kanban]"], 10);
  if (draw.chance(65)) return lines;
  const kind = draw.pick(Object.keys(ASKED));
  const key = `${draw.pick(["requires", "requires", "fallback_for"])}_${kind}`;
  const asked = [draw.pick(ASKED[kind]), ...draw.some(ASKED[kind], 8)];
  return [...lines, "metadata:", "  hermes:", `    ${key}: ${list(asked)}`];
}

function settings(draw) {
  const names = () => list(draw.some(NAMES, 20));
  const folders = () => list(draw.some(["~/.agents/skills", "../more", '"${KIT}"'], 50));
  const chosen = draw.chance(25) ? ["hermes-cli"] : [...draw.some(["skills"], 92), ...draw.some(TOOLSETS, 60)];
  const skills = [
    "<<: *common",
    `disabled: ${draw.chance(30) ? "*unwanted" : names()}`,
    `external_dirs: ${folders()}`,
    `platform_disabled: {cli: ${names()}, telegram: ${names()}}`,
  ];
  const tools = [
    `platform_toolsets:\n  cli: ${list(chosen)}`,
    `agent:\n  disabled_toolsets: ${list(draw.some(TOOLSETS, 30))}`,
    `toolsets: ${list(draw.some(["hermes-cli", "kanban"], 60))}`,
  ];
  return [
    `common: &common\n  disabled: &unwanted ${names()}\n  external_dirs: ${folders()}`,
    "skills:",
    ...draw.some(skills, 60).map((line) => `  ${line}`),
    ...draw.some(tools, 35),
    "",
  ].join("\n");
}

const variables = (draw) => draw.some(["KIT=${HOME}/kit\n", "HASS_TOKEN=placeholder\n"], 60).join("");

export default {
  user: [".hermes", ".hermes/profiles/work", ".agents"],
  project: [],
  density: 50,
  frontmatter,
  // The settings are written here, so that nearly every home has them.
  files: (draw) => [
    ...draw.some([OWN, PROFILE], 90).map((folder) => [`${folder}/config.yaml`, settings(draw)]),
    ...draw.some([OWN, PROFILE], 50).map((folder) => [`${folder}/.env`, variables(draw)]),
    ...[`${OWN}/skills/work`, "h/more", "h/kit"].flatMap((root) => skillsIn(draw, root, 30, frontmatter)),
    [PROFILE, { dir: true }],
    ...(draw.chance(20) ? [[`${OWN}/active_profile`, "work\n"]] : []),
  ],
  env: (draw) =>
    Object.fromEntries(
      draw.some(
        [
          ["KIT", "$ROOT/h/more"],
          ["HERMES_PLATFORM", "cli"],
          ["HERMES_HOME", `$ROOT/${PROFILE}`],
        ],
        15,
      ),
    ),
};

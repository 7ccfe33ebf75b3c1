import { json, skillsIn } from "./draw.mjs";

const PLUGINS = ["h/.cline/plugins/p", "h/.cline/plugins/q", "r/.cline/plugins/ours"];

const settings = (draw) =>
  json({
    disabledTools: draw.some(["skills", "editor"], 15),
    disabledPlugins: draw.some(PLUGINS, 30).map((folder) => `$ROOT/${folder}/index.js`),
  });

function plugin(draw, folder) {
  const name = folder.split("/").at(-1);
  return [
    [`${folder}/package.json`, json({ name, type: "module", cline: { plugins: [{ paths: ["./index.js"] }] } })],
    [`${folder}/index.js`, `export default { name: "${name}", manifest: { capabilities: ["tools"] }, setup() {} };\n`],
    ...skillsIn(draw, `${folder}/skills`),
  ];
}

export default {
  user: [".cline", ".agents"],
  project: [".cline", ".agents", ".claude", ".clinerules"],
  settingsFiles: { user: [".cline/data/settings/global-settings.json"], project: [], admin: [] },
  settings,
  frontmatter: (draw) => draw.some(["disabled", "enabled"], 10).map((key) => `${key}: ${draw.chance(50)}`),
  files: (draw) => [
    ...draw.some(PLUGINS, 35).flatMap((folder) => plugin(draw, folder)),
    ...(draw.chance(15) ? [["r/.cline/team/managed.json", "{}"], ...skillsIn(draw, "r/.cline/team/skills")] : []),
    ["it/settings/global-settings.json", settings(draw)],
  ],
  env: (draw) =>
    draw.chance(20)
      ? draw.pick([
          { CLINE_DATA_DIR: "$ROOT/it" },
          { CLINE_GLOBAL_SETTINGS_PATH: "$ROOT/it/settings/global-settings.json" },
        ])
      : undefined,
};

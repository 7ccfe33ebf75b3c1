import { json, NAMES, skillsIn, table } from "./draw.mjs";

const PLUGINS = ["p", "q"];
const MOMENT = "2026-01-01T00:00:00.000Z";

const settings = (draw, file = "") =>
  json({
    disabledSkills: draw.chance(70) ? draw.some(NAMES, 15) : undefined,
    strictEnabledPlugins: file.startsWith("etc") ? draw.chance(25) : undefined,
    enabledPlugins: table(
      draw.some(PLUGINS, 50).map((name) => `${name}@m`),
      () => draw.chance(75),
    ),
  });

function plugin(draw, name) {
  const folder = `h/.factory/plugins/cache/m/${name}/1`;
  const scope = draw.pick(["user", "project"]);
  const entry = {
    scope,
    installPath: `$ROOT/${folder}`,
    version: "1",
    installedAt: MOMENT,
    lastUpdated: MOMENT,
    source: "m",
  };
  return [
    [
      `h/.factory/plugins/installed_plugins/${name}-m-${scope}.json`,
      json({ schemaVersion: 1, pluginId: `${name}@m`, entry }),
    ],
    ...skillsIn(draw, `${folder}/skills`, 50),
  ];
}

export default {
  user: [".factory", ".agents", ".agent"],
  project: [".factory", ".agents", ".agent"],
  settingsFiles: {
    user: [".factory/settings.json", ".factory/settings.local.json"],
    project: [".factory/settings.json", ".factory/settings.local.json"],
    admin: ["factory/settings.json"],
  },
  settings,
  density: 12,
  frontmatter: (draw) => draw.some(["enabled: false", "user-invocable: false", "allowed-tools:"], 4),
  files: (draw) => [
    ...draw.some(PLUGINS, 70).flatMap((name) => plugin(draw, name)),
    ["it/settings.json", settings(draw)],
  ],
  env: (draw) =>
    table(
      draw.some(["FACTORY_ORG_MANAGED_SETTINGS_LOCAL_PATH", "FACTORY_RUNTIME_SETTINGS_PATH"], 12),
      () => "$ROOT/it/settings.json",
    ),
};

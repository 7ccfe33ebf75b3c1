import { json, NAMES, skillsIn, table } from "./draw.mjs";

const EXTENSIONS = "h/.qwen/extensions";
const ADDED = ["~/more", "$HOME/team", "more"];
const names = (draw, percent) => draw.some([...NAMES, ...NAMES.map((name) => `p:${name}`)], percent);

const settings = (draw) =>
  json({
    skills: {
      disabled: names(draw, 10),
      defaultDisabled: names(draw, 10),
      enabled: names(draw, 20),
      disabledLevels: draw.some(["project", "user", "extension", "bundled"], 6),
      directories: draw.some(ADDED, 25),
    },
    security: draw.chance(35) ? { folderTrust: { enabled: draw.chance(80) } } : undefined,
  });

function extensions(draw, cwd) {
  const installed = draw.some(["p", "q"], 50);
  const overrides = () => draw.some(["!/*", "$ROOT/r/*", `!$ROOT/${cwd}/`], 25);
  return [
    ...installed.flatMap((name) => [
      [
        `${EXTENSIONS}/${name}/qwen-extension.json`,
        json({ name, version: "1.0.0", skillStates: table(draw.some(NAMES, 20), () => draw.chance(30)) }),
      ],
      ...skillsIn(draw, `${EXTENSIONS}/${name}/skills`),
    ]),
    [`${EXTENSIONS}/extension-enablement.json`, json(table(installed, () => ({ overrides: overrides() })))],
  ];
}

const trust = (draw, cwd) =>
  table(draw.some(["$ROOT/r", "$ROOT/w", `$ROOT/${cwd}`], 40), () =>
    draw.pick(["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"]),
  );

export default {
  user: [".qwen", ".agents"],
  project: [".qwen", ".agents"],
  settingsFiles: {
    user: [".qwen/settings.json"],
    project: [".qwen/settings.json"],
    admin: ["qwen-code/settings.json", "qwen-code/system-defaults.json"],
  },
  settings,
  frontmatter: (draw) => draw.some(["paths: [src/**]", "allowedTools: Read", "user-invocable: false"], 4),
  files: (draw, cwd) => [
    ...["h/more", "h/team", `${cwd}/more`].flatMap((folder) => skillsIn(draw, folder, 25)),
    ...extensions(draw, cwd),
    ["h/.qwen/trustedFolders.json", json(trust(draw, cwd))],
    ["it/settings.json", settings(draw)],
  ],
  env: (draw) => ({
    ...table(
      draw.some(["QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"], 10),
      () => "$ROOT/it/settings.json",
    ),
    ...table(draw.some(["QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"], 3), () => draw.pick(["1", "0"])),
  }),
};

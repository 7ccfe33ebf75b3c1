import { json, NAMES, skillsIn, table } from "./draw.mjs";

const PATHS = ["~/kit", "$ROOT/out", "../out", "team", "/team", "$ROOT/r/team", "~/.agents/skills"];

const rules = (draw) => ({ skill: table(draw.some([...NAMES, "*i*"], 20), () => draw.pick(["allow", "deny"])) });

function settings(draw) {
  const paths = [...draw.some(PATHS, 35), ...draw.some(["{env:KIT}"], 12)];
  return json({
    skills: draw.chance(45) ? { paths } : undefined,
    permission: draw.chance(50) ? rules(draw) : undefined,
    agent: draw.chance(10) ? { code: { permission: rules(draw) } } : undefined,
  });
}

export default {
  user: [".kilo", ".config/kilo", ".agents", ".claude"],
  project: [".kilo", ".agents"],
  density: 8,
  settingsFiles: {
    user: [".config/kilo/kilo.json", ".kilo/kilo.jsonc"],
    project: ["kilo.json", ".kilo/kilo.json"],
    admin: [],
  },
  settings,
  files: (draw, cwd) => [
    ...[...new Set(["h/kit", "out", "r/team", `${cwd}/team`])].flatMap((root) => skillsIn(draw, root, 30)),
    ...draw
      .some(["h/.config/kilo", `${cwd}/.kilo`], 10)
      .map((folder) => [`${folder}/agents/code.md`, `---\npermission: ${json(rules(draw))}\n---\nWork.\n`]),
  ],
  env: () => ({ KIT: "$ROOT/h/kit" }),
};

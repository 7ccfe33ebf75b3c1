import { json, skillsIn, table } from "./draw.mjs";

const SWITCHES = ["amp.skills.disableClaudeCodeSkills", "amp.skills.disableGlobalAgentsSkills"];

const settings = (draw) =>
  json({
    ...table(draw.some(SWITCHES, 35), () => draw.chance(60)),
    "amp.skills.path": draw.chance(50) ? draw.some(["~/more", "$ROOT/team", "more"], 50).join(":") : undefined,
  });

export default {
  user: [".config/amp", ".config/agents", ".agents", ".claude"],
  project: [".agents", ".claude"],
  settingsFiles: {
    user: [".config/amp/settings.json", ".config/amp/settings.jsonc"],
    project: [".amp/settings.json", ".amp/settings.jsonc"],
    admin: ["ampcode/managed-settings.json"],
  },
  settings,
  density: 12,
  frontmatter: (draw) => draw.some(["isolatedContext: true", 'note: "One.\nTwo."'], 5),
  files: (draw, cwd) => [
    ...["h/more", "team", `${cwd}/more`, "h/.claude/plugins/cache/m/p/1/skills"].flatMap((folder) =>
      skillsIn(draw, folder, 25),
    ),
    ["it/amp/settings.json", settings(draw)],
  ],
  env: (draw) =>
    draw.chance(20)
      ? draw.pick([{ XDG_CONFIG_HOME: "$ROOT/it" }, { AMP_SETTINGS_FILE: "$ROOT/it/amp/settings.json" }])
      : undefined,
};

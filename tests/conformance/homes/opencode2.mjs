import { json, NAMES, skill, skillsIn, table } from "./draw.mjs";

const effect = (draw) => draw.pick(["allow", "ask", "deny", "deny"]);
const patterns = (draw, percent) => draw.some([...NAMES, "*i*", "*-2"], percent);
const oldRules = (draw) => ({ skill: table(patterns(draw, 20), () => effect(draw)) });
const rules = (draw) => patterns(draw, 20).map((resource) => ({ action: "skill", resource, effect: effect(draw) }));
const policies = (draw) =>
  patterns(draw, 20).map((resource) => ({ action: "skill.use", resource, effect: draw.pick(["allow", "deny"]) }));

export default {
  user: [".config/opencode", ".agents", ".claude"],
  project: [".opencode", ".agents", ".claude"],
  settingsFiles: {
    user: [".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"],
    project: ["opencode.json", ".opencode/opencode.json"],
    admin: ["opencode/opencode.json"],
  },
  settings(draw) {
    const sometimes = (percent, value) => (draw.chance(percent) ? value : undefined);
    return json({
      permissions: sometimes(50, rules(draw)),
      permission: sometimes(50, oldRules(draw)),
      tools: sometimes(8, { skill: draw.chance(60) }),
      agents: sometimes(10, { build: { permissions: rules(draw) } }),
      agent: sometimes(10, { build: { permission: oldRules(draw) } }),
      policies: sometimes(10, policies(draw)),
      skills: sometimes(25, draw.pick([["~/more"], ["more"], { paths: ["~/more"] }])),
    });
  },
  frontmatter: (draw) => (draw.chance(12) ? [`metadata:\n  opencode/autoinvoke: ${draw.chance(50)}`] : []),
  files: (draw, cwd) => [
    ...["h/more", `${cwd}/more`, ".agents/skills", "r/.opencode/skill"].flatMap((root) => skillsIn(draw, root, 12)),
    ...draw.some(NAMES, 10).map((name) => [`h/.agents/skills/${name}.md`, skill(draw, "a loose file", name)[1]]),
  ],
};

import { json, NAMES, skill, skillsIn } from "./draw.mjs";

const OWN = "h/.kimi-code";
const TOOLS = ['disabled = ["Skill"]', 'disabled = ["Bash"]', 'enabled = ["Read", "Skill"]', 'enabled = ["Read"]'];

function plugin(draw, name) {
  const folder = `${OWN}/plugins/managed/${name}`;
  const skills = draw.pick(["./skills/", "./skills/", ["./more", "./skills"], undefined]);
  return [
    [`${folder}/${draw.pick(["kimi.plugin.json", ".kimi-plugin/plugin.json"])}`, json({ name, skills })],
    ...(draw.chance(30) ? [skill(draw, folder, draw.pick(NAMES))] : []),
    ...skillsIn(draw, `${folder}/skills`),
    ...skillsIn(draw, `${folder}/more`, 20),
  ];
}

function plugins(draw) {
  const ids = draw.some(
    draw.pick([
      ["p", "q"],
      ["q", "p"],
    ]),
    60,
  );
  const entries = ids.map((id) => ({ id, root: `$ROOT/${OWN}/plugins/managed/${id}`, enabled: draw.chance(80) }));
  return [
    ...ids.flatMap((id) => plugin(draw, id)),
    [`${OWN}/plugins/installed.json`, json({ version: 1, plugins: entries })],
  ];
}

export default {
  user: [".kimi-code", ".agents"],
  project: [".kimi-code", ".agents"],
  settingsFiles: { user: [".kimi-code/config.toml"], project: [".kimi-code/config.toml"], admin: [] },
  settings: (draw) =>
    `extra_skill_dirs = ${json(draw.some(["~/more", "more"], 60))}\n[tools]\n${draw.chance(30) ? draw.pick(TOOLS) : ""}\n`,
  frontmatter: (draw) => draw.some(["type: flow", "has-sub-skill: true", "when_to_use: When asked."], 6),
  files: (draw) => [
    ...["h/more", "r/more"].flatMap((folder) => skillsIn(draw, folder, 25)),
    ...skillsIn(draw, `${OWN}/skills/${draw.pick(["group", ...NAMES])}`, 15),
    ...plugins(draw),
    ...(draw.chance(10)
      ? [[`${OWN}/SYSTEM.md`, `Be brief.\n${draw.pick(["", "${skills}", "${base_prompt}"])}\n`]]
      : []),
  ],
};

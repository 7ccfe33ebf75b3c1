// Seeded draws, and the skills that made-up homes are filled with.
import { createHash } from "node:crypto";

export const NAMES = ["notes", "deploy", "review", "lint", "ship"];
export const json = JSON.stringify;

/** Draws that depend on the seed alone. */
export function dice(seed) {
  let drawn = 0;
  const below = (count) => createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() % count;
  const chance = (percent) => below(100) < percent;
  return {
    chance,
    pick: (list) => list[below(list.length)],
    some: (list, percent) => list.filter(() => chance(percent)),
  };
}

/** `more` gives further lines of frontmatter. */
export function skill(draw, folder, name, more = () => []) {
  const lines = [`name: ${draw.chance(85) ? name : draw.pick(NAMES)}`, `description: In ${folder}.`];
  if (draw.chance(15)) lines.push("disable-model-invocation: true");
  lines.push(...more(draw, name));
  return [`${folder}/SKILL.md`, `---\n${lines.join("\n")}\n---\nSteps.\n`];
}

export const skillsIn = (draw, root, percent = 35, more = undefined) =>
  draw.some(NAMES, percent).map((name) => skill(draw, `${root}/${name}${draw.chance(10) ? "-2" : ""}`, name, more));

export const table = (keys, value) => Object.fromEntries(keys.map((key) => [key, value()]));

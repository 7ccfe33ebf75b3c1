// The form in which an agent's answer and Skillscope's are compared.
import { realpathSync } from "node:fs";

/** Paths are real and start at "$ROOT"; a description is its first 60 characters, white space folded. */
export function comparable(skill, root) {
  return {
    name: skill.name,
    status: skill.status,
    path: skill.path ? realpathSync(skill.path).replace(root, "$ROOT") : undefined,
    description:
      skill.description == null ? undefined : [...skill.description.replace(/\s+/g, " ").trim()].slice(0, 60).join(""),
  };
}

/** What differs between the agent's recorded skills and Skillscope's, a line each. */
export function differences(agent, expected, reported) {
  // Only Pi says which copies it shadowed. OpenCode picks among contested copies at random.
  const contested = agent === "opencode" ? reported.filter((s) => s.status === "contested") : [];
  const unmatched = reported.filter(
    (s) => ["listed", "hidden"].includes(s.status) || (agent === "pi" && s.status === "shadowed"),
  );
  const lines = [];
  for (const want of expected) {
    const rivals = contested.filter((s) => s.name === want.name);
    if (rivals.length > 1 && rivals.some((s) => s.path === want.path)) continue;
    const index = unmatched.findIndex((s) =>
      Object.entries(want).every(([key, value]) => value === undefined || s[key] === value),
    );
    if (index >= 0) unmatched.splice(index, 1);
    else lines.push(`missing ${JSON.stringify(want)}`);
  }
  unmatched.push(...contested.filter((s) => !expected.some((want) => want.name === s.name)));
  return [...lines, ...unmatched.map((s) => `extra   ${JSON.stringify(s)}`)];
}

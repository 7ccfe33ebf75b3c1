// A home with all six agents and skills of a usual size and shape, the same on every run.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOTS = [".agents", ".pi/agent", ".agents", ".claude", ".agents", ".pi/agent", ".codex", "shop/.agents"];
const WORDS =
  "review deploy report schema invoice chart release branch ticket query budget design index cache queue token layout outline search backup".split(
    " ",
  );

/** With the six of a generated home, these make 14 agents, and the editors 24. */
export const AGENT_FOLDERS = [
  ".qwen",
  ".kimi-code",
  ".cline",
  ".factory",
  ".config/amp",
  ".openclaw",
  ".hermes",
  ".config/kilo",
];
export const EDITOR_FOLDERS = [
  ".config/Code",
  ".cursor",
  ".gemini/config",
  ".config/zed",
  ".config/goose",
  ".codeium/windsurf",
  ".kiro",
  ".junie",
  ".trae",
  ".roo",
];

export function writeSkill(folder, name, seed) {
  const words = (total) =>
    Array.from({ length: total }, () => WORDS[(seed = (seed * 48271 + 11) % 2147483647) % WORDS.length]).join(" ");
  const body = Array.from({ length: 40 }, (_, step) => `${step + 1}. ${words(20)}.\n`).join("");
  const files = {
    "SKILL.md": `---\nname: ${name}\ndescription: Handles ${words(25)}. Use when ${words(15)}.\n---\n\n${body}`,
  };
  for (const extra of ["references/guide.md", "scripts/run.py", "assets/forms/a.txt"].slice(0, seed % 4))
    files[extra] = words(200);
  for (const [path, text] of Object.entries(files)) write(join(folder, name, path), text);
}

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function generate(home, total) {
  const project = join(home, "shop");
  write(join(project, ".git/HEAD"), "ref: refs/heads/main\n");
  write(join(home, ".pi/agent/trust.json"), JSON.stringify({ [project]: true }));
  write(join(home, ".gemini/trustedFolders.json"), JSON.stringify({ [project]: "TRUST_FOLDER" }));
  for (const file of [".copilot/settings.json", ".config/opencode/opencode.json"]) write(join(home, file), "{}");
  mkdirSync(join(home, ".claude/skills"), { recursive: true });
  for (let index = 0; index < total; index++) {
    const name = `${WORDS[index % WORDS.length]}-${index}`;
    writeSkill(join(home, ROOTS[index % ROOTS.length], "skills"), name, index + 1);
    if (index % ROOTS.length === 0) symlinkSync(`../../.agents/skills/${name}`, join(home, ".claude/skills", name));
  }
  return { home, project };
}

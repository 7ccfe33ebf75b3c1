// The form in which an agent's answer and Skillscope's are compared.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { asSeen, fromSeen, IN_WINE } from "./system.mjs";

const SILENT_ON_HIDDEN = ["qwen", "kimi", "droid", "hermes", "vscode", "antigravity"];

/** With links resolved and each name as the disk spells it, since an agent may give the name that it asked for. */
function spelt(path, root) {
  if (path === root || !path.startsWith(root)) return path;
  const folder = spelt(dirname(path), root);
  const name = basename(path);
  const otherCase = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (existsSync(join(folder, name)) && !existsSync(join(folder, otherCase))) return join(folder, name);
  const names = readdirSync(folder);
  if (names.includes(name)) return join(folder, name);
  return join(folder, names.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);
}

function real(path, root) {
  // Wine has no links, and ignores case where Node does not.
  const resolved = IN_WINE ? fromSeen(path) : realpathSync(path);
  return asSeen(spelt(resolved, root)).replace(asSeen(root), "$ROOT");
}

/** Paths are real and start at "$ROOT"; a description is its first 60 characters, white space folded. */
export function comparable(skill, root) {
  return {
    name: skill.name,
    status: skill.status,
    path: skill.path ? real(skill.path, root) : undefined,
    description:
      skill.description == null ? undefined : [...skill.description.replace(/\s+/g, " ").trim()].slice(0, 60).join(""),
  };
}

/** Cline takes names that differ in letter case for one. */
const areNamesakes = (a, b) => a.name.toLowerCase() === b.name.toLowerCase();

const rootOf = ({ path }) => dirname(dirname(path));

/** Hermes Agent cuts a description to 60 characters, of which the last three are dots, and cannot tell none from empty. */
const agreesWithHermes = (ours = "", theirs) =>
  [...theirs].length > 50 && theirs.endsWith("...") ? ours.startsWith(theirs.slice(0, -3)) : ours === theirs;

/** What differs between the agent's recorded skills and Skillscope's, a line each. */
export function differences(agent, expected, reported) {
  // Only Pi says which copies it shadowed, and some agents say nothing of those that they hide.
  const told = [
    "listed",
    ...(SILENT_ON_HIDDEN.includes(agent) ? [] : ["hidden"]),
    ...(agent === "pi" ? ["shadowed"] : []),
  ];
  const contested = reported.filter((s) => s.status === "contested");
  const unmatched = reported.filter((s) => told.includes(s.status));
  const agrees = (ours, theirs) =>
    theirs === undefined || (agent === "hermes" ? agreesWithHermes(ours, theirs) : ours === theirs);
  const lines = [];
  for (const want of expected) {
    const rivals = contested.filter((s) => areNamesakes(s, want));
    if (rivals.length > 1 && rivals.some((s) => s.path === want.path)) continue;
    const index = unmatched.findIndex((s) => Object.entries(want).every(([key, value]) => agrees(s[key], value)));
    if (index >= 0) unmatched.splice(index, 1);
    else lines.push(`missing ${JSON.stringify(want)}`);
  }
  // Claude Code gives no paths, so a hidden copy cannot be told from a listed one that has no description to go by.
  const isUntold = (s) =>
    agent === "claude" &&
    s.status === "hidden" &&
    expected.some(
      (want) => want.name === s.name && want.status === "listed" && (!want.description || s.name.includes(":")),
    );
  // Of two in one root Kilo Code takes either, and a rule against their name hides both.
  const isDeniedAlike = (s) =>
    agent === "kilo" &&
    s.status === "hidden" &&
    expected.some((want) => want.name === s.name && want.status === "hidden" && rootOf(want) === rootOf(s));
  const extra = unmatched.filter((s) => !isUntold(s) && !isDeniedAlike(s));
  extra.push(...contested.filter((s) => !expected.some((want) => areNamesakes(s, want))));
  return [...lines, ...extra.map((s) => `extra   ${JSON.stringify(s)}`)];
}

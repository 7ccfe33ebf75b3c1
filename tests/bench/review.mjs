// node review.mjs REPOSITORY...   How often real skills, and real updates of them, need review. See docs/accuracy.md.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { environment, program } from "../home.mjs";

const LARGE = { encoding: "utf8", maxBuffer: 1 << 30 };
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "review-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Each skill's versions along the first parents, as git's ids of its folder, and the ids of the last commit. */
function histories(repository) {
  const git = (...words) => execFileSync("git", ["-C", repository, ...words], LARGE);
  const versions = new Map();
  let latest = new Map();
  for (const commit of git("rev-list", "--first-parent", "--reverse", "HEAD").trim().split("\n")) {
    const entries = git("ls-tree", "-r", "-t", "-z", commit)
      .split("\0")
      .filter(Boolean)
      .map((row) => row.split("\t"));
    const ids = new Map(entries.map(([about, path]) => [path, about.split(" ")[2]]));
    const own = entries.filter(([about, path]) => about.startsWith("100") && path.endsWith("/SKILL.md"));
    latest = new Map(own.map(([, path]) => [posix.dirname(path), ids.get(posix.dirname(path))]));
    for (const [folder, id] of latest) {
      if (!versions.has(folder)) versions.set(folder, []);
      if (versions.get(folder).at(-1) !== id) versions.get(folder).push(id);
    }
  }
  return { versions, latest };
}

/** The review of each version, by its id. One whose files the clone lacks is left out. */
function reviews(repository, ids) {
  const home = mkdtempSync(join(scratch, "home-"));
  const root = join(home, ".agents", "skills");
  for (const id of ids) {
    const archive = spawnSync("git", ["-C", repository, "archive", id], { maxBuffer: LARGE.maxBuffer });
    if (archive.status !== 0) continue;
    mkdirSync(join(root, id), { recursive: true });
    execFileSync("tar", ["-x", "-C", join(root, id)], { input: archive.stdout });
  }
  const json = execFileSync(program("skillscope"), ["review", "--json", "--agent", "pi"], {
    ...LARGE,
    cwd: home,
    env: environment(home),
  });
  rmSync(home, { recursive: true });
  return new Map(JSON.parse(json).skills.map((skill) => [dirname(skill.path).slice(root.length + 1), skill]));
}

const looks = (review) => review.points.filter(({ level }) => level === "look");
const allowsAnyCommand = ({ kind, what }) =>
  kind === "pre-approves-tools" && /^(\*|(bash|powershell|shell)(\([ *:]*\))?)$/i.test(what);
const causesToHold = (review) => [
  ...looks(review).map(({ key }) => key),
  ...review.points.filter(allowsAnyCommand).map(() => "any"),
];
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / Math.max(whole, 1)).toFixed(1)}%)`;
const total = { skills: 0, atLook: 0, updates: 0, held: 0 };
const summary = ({ skills, atLook, updates, held }) =>
  `at look: ${share(atLook, skills)}, updates held back: ${share(held, updates)}`;

for (const repository of process.argv.slice(2)) {
  const { versions, latest } = histories(repository);
  const all = reviews(repository, new Set([...versions.values()].flat()));
  const own = { skills: 0, atLook: 0, updates: 0, held: 0 };
  for (const [folder, id] of [...latest].filter(([, id]) => all.has(id))) {
    own.skills++;
    if (all.get(id).level !== "look") continue;
    own.atLook++;
    for (const { kind, what, file, line } of looks(all.get(id)))
      console.log(`  ${folder}/${file}:${line}  ${kind}  ${what}`);
  }
  for (const ids of versions.values()) {
    const known = ids.filter((id) => all.has(id)).map((id) => causesToHold(all.get(id)));
    for (let at = 1; at < known.length; at++) {
      own.updates++;
      if (known[at].some((key) => !known[at - 1].includes(key))) own.held++;
    }
  }
  console.log(`${repository}: ${summary(own)}`);
  for (const key of Object.keys(total)) total[key] += own[key];
}
console.log(`All: ${summary(total)}`);

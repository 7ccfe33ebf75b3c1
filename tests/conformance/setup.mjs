// Runs a case's `setup`, which is the agent's own commands, and gathers the files that they made.
import { appendFileSync, lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { succeed } from "./sandbox.mjs";
import { withTree } from "./tree.mjs";

const MOMENT = "2026-01-01T00:00:00.000Z";
/** Fixed, so that a commit's id is the same in every recording. */
const AUTHORSHIP = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Example"],
    [`GIT_${role}_EMAIL`, "example@example.invalid"],
    [`GIT_${role}_DATE`, MOMENT],
  ]),
);
/** Git's own files, and what agents keep about themselves and not about skills. */
const BESIDE_THE_POINT =
  /(^|\/)(\.git|\.gitconfig|\.claude\.json|\.cache|\.last_[a-z_]+|backups|logs?|\.?tmp|installation_id|[^/]*\.(lock|sqlite[^/]*|db[^/]*))(\/|$)/;

/** Makes a folder of the tree the repository that git finds at `example/FOLDER` on GitHub. */
async function publish(place, folder) {
  const path = join(place.root, folder);
  for (const words of ["init --initial-branch main", "add --all", "commit --message Skills"])
    await succeed(place, ["git", "-C", path, ...words.split(" ")], AUTHORSHIP);
  const addresses = ["https://github.com/", "git@github.com:"].flatMap((host) =>
    [".git", ""].map((ending) => `insteadOf = ${host}example/${folder}${ending}\n`),
  );
  appendFileSync(join(place.home, ".gitconfig"), `[url "file://${path}"]\n${addresses.join("")}`);
}

function contents(root) {
  const found = {};
  for (const name of readdirSync(root, { recursive: true }).sort()) {
    const path = join(root, name);
    if (BESIDE_THE_POINT.test(name)) continue;
    if (lstatSync(path).isSymbolicLink()) found[name] = { link: readlinkSync(path).replaceAll(root, "$ROOT") };
    else if (lstatSync(path).isFile()) found[name] = readFileSync(path, "utf8").replaceAll(root, "$ROOT");
  }
  return found;
}

/** Each file that the setup wrote, and `null` for each that it removed. */
export function madeBy({ words, env }, testCase) {
  return withTree({ ...testCase, made: {} }, async (place) => {
    const before = contents(place.root);
    for (const line of testCase.setup) {
      const [first, ...rest] = line.replaceAll("$ROOT", place.root).split(" ");
      if (first === "publish") await publish(place, rest[0]);
      else if (first === "remove") rmSync(join(place.root, rest[0]), { recursive: true });
      else await succeed(place, [...words, ...rest], env);
    }
    const after = contents(place.root);
    const made = {};
    for (const name of Object.keys({ ...before, ...after })) {
      const value = after[name] ?? null;
      if (JSON.stringify(value) === JSON.stringify(before[name])) continue;
      made[name] = typeof value === "string" ? value.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, MOMENT) : value;
    }
    return made;
  });
}

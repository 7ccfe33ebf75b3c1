// node main.mjs [HOME PROJECT]...   See docs/performance.md.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { copyMemory, growth, previews, PROJECTS, rename, TIMES_LARGER } from "./changes.mjs";
import { clicks } from "./clicks.mjs";
import { generate } from "./homes.mjs";
import { inside } from "./inside.mjs";
import { idleSync, syncMemory } from "./machines.mjs";
import { scan } from "./scan.mjs";
import { sync } from "./sync.mjs";
import { FILE_MEGABYTES, snapshotMemory, snapshots } from "./versions.mjs";
import { inUse, launches } from "./window.mjs";

const PARTS = (process.env.PARTS ?? "scan launch clicks use changes sync machines versions inside").split(" ");
const SIZES = PARTS.some((part) => ["scan", "launch", "use", "machines", "versions", "inside"].includes(part))
  ? [100, 1000, 10000]
  : [];
const CHANGES = Number(process.env.CHANGES ?? 500);
const given = process.argv.slice(2);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const places = given.length
  ? given.flatMap((home, at) => (at % 2 ? [] : [{ home, project: given[at + 1] ?? home }]))
  : SIZES.map((total) => generate(join(scratch, String(total)), total));

const line = (what, figure) => console.log(`  ${what.padEnd(44)}${figure}`);
const ratio = (a, b, unit) => `${(a / b).toFixed(2)} times (${a.toFixed(0)} and ${b.toFixed(0)} ${unit})`;

console.log(`${cpus().length} × ${cpus()[0].model}`);
if (PARTS.includes("sync")) {
  const { skillscope, skills, apm } = await sync(join(scratch, "sync"));
  console.log("Restoring 50 skills from one repository");
  line("skills against sync", ratio(skills.ms, skillscope.ms, "ms"));
  line("apm against sync", ratio(apm.ms, skillscope.ms, "ms"));
  line("Fetches by sync, skills and apm", [skillscope, skills, apm].map(({ fetches }) => fetches).join(", "));
}
if (PARTS.includes("clicks")) {
  const { empty, frame, whole, each } = await clicks(join(scratch, "clicks"));
  console.log("Clicks against an empty window's start");
  line("To the next frame (p95)", ratio(frame, empty, "ms"));
  line("To the whole result (p95)", ratio(whole, empty, "ms"));
  for (const one of each) line(`${one.name}, frame and whole (median)`, `${one.frame}, ${one.whole} ms`);
}
if (PARTS.includes("machines")) {
  console.log("Memory to pin, sync and restore 600 MB");
  for (const megabytes of [3, 300]) {
    const peaks = syncMemory(join(scratch, "large"), megabytes);
    line(`In files of ${megabytes} MB`, `${peaks.map(Math.round).join(", ")} MB`);
  }
}
if (PARTS.includes("changes")) {
  console.log(`Previews of ${TIMES_LARGER} times as many skills`);
  for (const { title, small, large } of growth(join(scratch, "growth"))) line(title, ratio(large, small, "ms"));
  console.log("Large changes");
  line("Memory to copy a skill of 28 MB", `${copyMemory(join(scratch, "copy")).toFixed(0)} MB`);
  const { scan, useSet, merge } = previews(join(scratch, "previews"));
  line("Preview of using a set against a scan", ratio(useSet, scan, "ms"));
  line("Preview of merging copies against a scan", ratio(merge, scan, "ms"));
  const renaming = rename(join(scratch, "rename"));
  line("Preview of a rename against a scan", ratio(renaming.many, renaming.scan, "ms"));
  line(`The same in ${PROJECTS[1]} projects against ${PROJECTS[0]}`, ratio(renaming.many, renaming.few, "ms"));
}
if (PARTS.includes("versions")) {
  const [small, large] = snapshotMemory(join(scratch, "memory"));
  console.log("A first snapshot");
  line(`Memory with files of ${FILE_MEGABYTES[1]} MB against ${FILE_MEGABYTES[0]} MB`, ratio(large, small, "MB"));
}
let previous;
for (const place of places) {
  console.log(place.home);
  if (PARTS.includes("scan")) {
    const now = scan(place);
    line("Pi's loader against list --agent pi", ratio(now.loader, now.pi, "ms"));
    line("All agents against Pi alone", ratio(now.all, now.pi, "ms"));
    line("The same with 24 agents found", ratio(now.many, now.piAmongMany, "ms"));
    if (previous) {
      line("Rows against the home before", ratio(now.rows, previous.rows, "rows"));
      line("Time against the home before", ratio(now.all, previous.all, "ms"));
      line("Memory against the home before", ratio(now.megabytes, previous.megabytes, "MB"));
    }
    previous = now;
  }
  if (PARTS.includes("versions")) {
    const { first, git, again, list, megabytes } = snapshots(place, scratch);
    line("First snapshot against git add -A", ratio(first, git, "ms"));
    line("One with nothing to record against list", ratio(again, list, "ms"));
    line("Size of the store", `${megabytes.toFixed(0)} MB`);
  }
  if (PARTS.includes("machines")) {
    const { first, again, list } = idleSync(place, scratch);
    line("A sync with nothing to do against list", ratio(again, list, "ms"));
    line("The first sync", `${(first / 1000).toFixed(1)} s`);
  }
  if (PARTS.includes("inside")) {
    const { list, review, searches } = inside(place);
    line("Review of all against list", ratio(review, list, "ms"));
    for (const { text, find, rg } of searches) line(`Find "${text}" against rg + list`, ratio(find, rg + list, "ms"));
  }
  if (PARTS.includes("launch")) {
    const { ours, empty, overview, megabytes } = await launches(place);
    line("First rows against an empty window", ratio(ours, empty, "ms"));
    line("Overview complete, after the first rows", `${overview} ms`);
    line("Memory against an empty window", ratio(megabytes.ours, megabytes.empty, "MB"));
  }
  if (PARTS.includes("use") && place === places.at(-1)) {
    const { keystroke, selection, scroll, edit, toggle, updates, idleCpu, memory } = await inUse(place, CHANGES);
    line("Keystroke, selection, scroll step (p95)", `${[keystroke, selection, scroll].map(Math.round).join(", ")} ms`);
    line("Outside edit, toggle (median)", `${edit}, ${toggle} ms`);
    line("Updates for a checkout of 1,000 skills", updates);
    line("CPU in 5 idle seconds", `${idleCpu} ms`);
    line(`Memory after 0, ${CHANGES / 2} and ${CHANGES} changes`, `${memory.map(Math.round).join(", ")} MB`);
  }
}

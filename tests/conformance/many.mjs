// What the model gets of a case's generated skills, in the form in which that is stored and compared.
import { unescapeXml } from "./sandbox.mjs";
import { generated } from "./tree.mjs";

/** A generated name outside a path, and what leads from it to a description in any agent's listing. */
const ENTRY = /\b([a-z][a-z-]*-\d{4})(?![\\/\d])(: (?!\(file: )| \(\S+SKILL\.md\): | ?<\/name> ?<description> ?)?/g;

const folded = (text) => text.replace(/\s+/g, " ");

/**
 * Each generated skill's share of the listing: `whole`, `cut to N` characters, `name only`, `left out` although its
 * name is among those `loaded`, or `not loaded`.
 */
export function shares(many, listing, loaded) {
  const text = folded(unescapeXml(listing));
  const starts = new Map();
  // Hermes Agent gives a name twice, first as a category.
  for (const { 0: entry, 1: name, 2: lead, index } of text.matchAll(ENTRY))
    if (lead || !starts.has(name)) starts.set(name, lead && index + entry.length);
  return generated(many).map(({ name, description }) => {
    if (!starts.has(name)) return loaded.includes(name) ? "left out" : "not loaded";
    const [start, whole] = [starts.get(name), folded(description)];
    let length = 0;
    while (start && length < whole.length && text[start + length] === whole[length]) length++;
    if (length === whole.length) return "whole";
    return length ? `cut to ${[...whole.slice(0, length).trimEnd()].length}` : "name only";
  });
}

/** The numbers of the skills that got each share, such as `{ whole: "1-3 7" }`. */
export function summary(all) {
  const runs = {};
  for (const [index, share] of all.entries()) {
    if (share === all[index - 1]) runs[share].at(-1)[1] = index + 1;
    else (runs[share] ??= []).push([index + 1]);
  }
  const ranges = (list) => list.map((run) => run.join("-")).join(" ");
  return Object.fromEntries(Object.entries(runs).map(([share, list]) => [share, ranges(list)]));
}

function spreadOut(got) {
  const all = [];
  for (const [share, ranges] of Object.entries(got))
    for (const [first, last = first] of ranges.split(" ").map((range) => range.split("-").map(Number)))
      for (let number = first; number <= last; number++) all[number - 1] = share;
  return all;
}

const kept = (share) => Number(share?.match(/^cut to (\d+)$/)?.[1]);

/** What differs between the recorded summary and Skillscope's `prompt` and `list`, a line each. */
export function shareDifferences({ many, got, within = {} }, prompt, skills) {
  const having = (...statuses) => skills.filter(({ status }) => statuses.includes(status)).map(({ name }) => name);
  const ours = shares(many, prompt, having("listed", "hidden"));
  const theirs = spreadOut(got);
  const isNear = (a, b) => a === b || Math.abs(kept(a) - kept(b)) <= (within.characters ?? 0);
  const lines = [];
  if (ours.filter((share, index) => !isNear(share, theirs[index])).length > (within.skills ?? 0))
    lines.push(`recorded ${JSON.stringify(got)}`, `ours     ${JSON.stringify(summary(ours))}`);
  const listed = new Set(having("listed"));
  const isInPrompt = (index) => !["left out", "not loaded"].includes(ours[index]);
  const odd = generated(many).find(({ name }, index) => listed.has(name) !== isInPrompt(index));
  if (odd) lines.push(`\`list\` and \`prompt\` disagree on ${odd.name}`);
  return lines;
}

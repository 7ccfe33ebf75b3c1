// Holds the Chinese catalogues to the code. It fails on a message that is missing, unused or has other values, and on
// words in the markup that bypass `t`. Every build of the window runs it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "svelte/compiler";

const TOP = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(TOP, path), "utf8");
const below = (folder, ending) =>
  readdirSync(join(TOP, folder), { recursive: true })
    .filter((path) => ending.test(path))
    .map((path) => join(folder, path));
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const after = (start, text) =>
  [...text.matchAll(new RegExp(String.raw`(?:${start})\s*(${STRING})`, "g"))].map(([, found]) => JSON.parse(found));
const within = (pattern, text) => [...text.matchAll(pattern)].flatMap(([, part]) => after("", part));

/** The texts in `msg!` and in the tables whose fields are worded when they are shown. */
function ofTheCore(path) {
  const text = read(path);
  const tables = [
    /fn wording\([^)]*\) ->([^]*?)\n}/g,
    /fn word\(self\)([^]*?)\n}/g,
    /listing_notes: &\[([^]*?)\],\r?\n/g,
  ];

  return [
    ...after(String.raw`msg!\(|\.local\(|title:|explanation:|precedence:|purpose:`, text),
    ...tables.flatMap((table) => within(table, text)),
  ];
}

/** The names of a message's values. A plural's own branches are not among them. */
const values = (message) => [...new Set(message.match(/(?<!(?:plural, one|\} other) )\{\w+(?=[,}])/g))].sort().join();

/** `folder` holds the catalogue, in one or more files. */
function compare(folder, messages) {
  const catalogue = Object.assign({}, ...below(folder, /\.json$/).map((path) => JSON.parse(read(path))));
  const used = new Set(messages.filter(Boolean));
  // Chinese has no plural, so it can do without a number that only chose one.
  const fits = (english) =>
    [english, english.replace(/\{\w+, plural, one \{[^#]*?\}\}/, "")].some(
      (form) => values(form) === values(catalogue[english]),
    );
  return [
    ...[...used].filter((english) => !catalogue[english]).map((english) => `missing: ${JSON.stringify(english)}`),
    ...[...used].filter((english) => catalogue[english] && !fits(english)).map((english) => `other values: ${english}`),
    ...Object.keys(catalogue)
      .filter((english) => !used.has(english))
      .map((english) => `unused: ${english}`),
  ].map((fault) => `${folder}: ${fault}`);
}

function* bareWords(node) {
  if (node?.type === "Text" && /[A-Za-z]{2}/.test(node.data)) yield node.data.trim();
  const isSpoken = node?.type !== "Attribute" || ["aria-label", "title", "label", "confirm"].includes(node.name);
  if (
    node &&
    typeof node === "object" &&
    isSpoken &&
    !["code", "pre"].includes(node.name) &&
    node.type !== "StyleDirective"
  )
    for (const child of Object.values(node)) yield* bareWords(child);
}

const ui = below("ui/src", /\.(svelte|ts)$/);
const faults = [
  ...compare("crates/core/locales/zh-CN", below("crates/core/src", /^(?!tests).*\.rs$/).flatMap(ofTheCore)),
  ...compare(
    "ui/src/words",
    ui.flatMap((path) => after(String.raw`\bt\(`, read(path))),
  ),
  ...ui
    .filter((path) => path.endsWith(".svelte"))
    .flatMap((path) =>
      [...bareWords(parse(read(path), { modern: true }).fragment)].map((words) => `${path}: not translated: ${words}`),
    ),
];
faults.forEach((fault) => console.error(fault));
process.exitCode = faults.length > 0 ? 1 : 0;

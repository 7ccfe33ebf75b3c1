import axe from "axe-core";
import assert from "node:assert/strict";
import { test } from "node:test";
import { tour } from "./tour.mjs";

const AUDIT = `
  if (!window.axe) { ${axe.source} }
  return window.axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => id + ": " + nodes[0].html.slice(0, 150) + " " + nodes[0].failureSummary));`;
const SPILLS = `return [...document.querySelectorAll("html, .page, .card, table.rows :is(th, td), dialog .body")].some((box) => box.scrollWidth > box.clientWidth + 1)`;

/** On a Mac such a field turns quotes and dashes into curly ones. */
const CORRECTED = `return [...document.querySelectorAll("input:is([type=text], [type=url]), textarea:not([readonly]), [contenteditable=true]")]
  .filter((field) => field.spellcheck || field.getAttribute("autocorrect") !== "off").map((field) => field.outerHTML.slice(0, 100))`;

/** Names and figures, which must be whole. Descriptions and paths may end in dots. Only when zoomed may the table scroll sideways. */
const CUT_OFF = `return [...document.querySelectorAll(":is(nav, footer, .tools) :is(b, .label, .end.small, .figures), #rows :is(.name, .tag, .figure, .marks, b, [role=columnheader] small), .page :is(.name, .choice) b, h1")]
  .filter((part) => {
    const box = part.getBoundingClientRect();
    const mayScroll = arguments[0] && part.closest("[role=grid]");
    const around = mayScroll ? undefined : part.closest("#rows, nav, footer, main")?.getBoundingClientRect();
    return box.width > 1 && (part.scrollWidth > part.clientWidth + 1 || box.right > around?.right + 1);
  }).map((part) => part.textContent)`;
/** The height that is left for the list's rows, if they are in sight. */
const ROOM_FOR_ROWS = `const rows = document.getElementById("rows");
  return rows && getComputedStyle(rows).visibility === "visible" ? rows.clientHeight - (rows.querySelector(".head")?.clientHeight ?? 0) : null`;
/** With the demo's six and the Library, these make twelve. */
const MORE_AGENTS = [".qwen", ".cursor", ".hermes", ".gemini/config", ".config/Code"];

for (const look of [
  { theme: "light", language: "en", size: [960, 700], agents: MORE_AGENTS },
  { theme: "dark", language: "zh-CN", size: [960, 600], agents: MORE_AGENTS },
  { theme: "light", language: "en", size: [1380, 900], zoom: 200 },
  { theme: "light", language: "en", size: [960, 700], zoom: 200, agents: MORE_AGENTS },
])
  test(`axe-core finds nothing serious, nothing spills or is cut off, and no field corrects text: ${look.theme}, ${look.language}, ${look.size[0]} px at ${look.zoom ?? 100}%`, async (t) => {
    const faults = [];
    await tour(t, look, async (name, window) => {
      for (const fault of await window.run(AUDIT))
        if (!faults.some((known) => known.endsWith(fault))) faults.push(`${name}: ${fault}`);
      for (const field of await window.run(CORRECTED)) faults.push(`${name}: it corrects what is typed in ${field}`);
      for (const words of await window.run(CUT_OFF, look.zoom > 100)) faults.push(`${name}: "${words}" is cut off`);
      if (((await window.run(ROOM_FOR_ROWS)) ?? Infinity) < 66) faults.push(`${name}: it has no room for two rows`);
      if (await window.run(SPILLS)) faults.push(`${name}: it scrolls sideways`);
    });
    assert.deepEqual(faults, []);
  });

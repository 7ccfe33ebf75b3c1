import axe from "axe-core";
import assert from "node:assert/strict";
import { test } from "node:test";
import { tour } from "./tour.mjs";

const AUDIT = `
  if (!window.axe) { ${axe.source} }
  return window.axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => id + ": " + nodes[0].html.slice(0, 150) + " " + nodes[0].failureSummary));`;
const SPILLS = `return [...document.querySelectorAll("html, .page, dialog .body")].some((box) => box.scrollWidth > box.clientWidth + 1)`;

/** On a Mac such a field turns quotes and dashes into curly ones. */
const CORRECTED = `return [...document.querySelectorAll("input:is([type=text], [type=url]), textarea:not([readonly]), [contenteditable=true]")]
  .filter((field) => field.spellcheck || field.getAttribute("autocorrect") !== "off").map((field) => field.outerHTML.slice(0, 100))`;

for (const look of [
  { theme: "light", language: "en" },
  { theme: "dark", language: "zh-CN", size: [900, 600] },
])
  test(`axe-core finds nothing serious, nothing spills sideways and no field corrects text: ${look.theme}, ${look.language}`, async (t) => {
    const faults = [];
    await tour(t, look, async (name, window) => {
      for (const fault of await window.run(AUDIT))
        if (!faults.some((known) => known.endsWith(fault))) faults.push(`${name}: ${fault}`);
      for (const field of await window.run(CORRECTED)) faults.push(`${name}: it corrects what is typed in ${field}`);
      if (await window.run(SPILLS)) faults.push(`${name}: it scrolls sideways`);
    });
    assert.deepEqual(faults, []);
  });

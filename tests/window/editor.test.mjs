import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { openOnSkill } from "./open.mjs";

const FILE = ".agents/skills/a/SKILL.md";

async function typeAtTheEnd(window, text) {
  await window.clickOn(".cm-content");
  await window.press("Control+End");
  await window.type(text);
}

test("saves from the text and the form, keeping the BOM, line ends and unknown keys", async (t) => {
  const saved = (description, end) =>
    `\ufeff${skill("a", description, "x-mine:   [1, 2] # why\n")}${end}`.replaceAll("\n", "\r\n");
  const { window, home } = await openOnSkill(t, { [FILE]: saved("Old.", "") });
  await window.click("Edit");
  await typeAtTheEnd(window, "one more line");
  await window.sees("one more line", "[aria-label=Editor] .markdown");
  await window.click("Frontmatter form");
  await window.fill("[name=description]", "For: reports");
  await window.press("Control+s");
  await eventually(() => assert.equal(home.read(FILE), saved('"For: reports"', "one more line")));
});

test("the text keeps its width when the preview arrives", async (t) => {
  const { window } = await openOnSkill(t, { [FILE]: skill("a") });
  await window.run(`window.widths = new Set();
    new MutationObserver(() => widths.add(document.querySelector(".cm-editor")?.offsetWidth))
      .observe(document.body, { subtree: true, childList: true });`);
  await window.click("Edit");
  await window.sees("About a", "[aria-label=Editor] .markdown");
  assert.equal((await window.run("return [...widths].filter(Boolean)")).length, 1);
});

test("narrow and wide letters line up in the text", async (t) => {
  const { window } = await openOnSkill(t, { [FILE]: `${skill("a")}iiiiii\nmmmmmm\n` });
  await window.click("Edit");
  await window.sees("mmmmmm", ".cm-content");
  const [narrow, wide] = await window.run(`return [...document.querySelectorAll(".cm-line")]
    .filter((line) => /^(i+|m+)$/.test(line.textContent))
    .map((line) => {
      const range = new Range();
      range.selectNodeContents(line);
      return Math.round(range.getBoundingClientRect().width);
    });`);
  assert.ok(narrow > 0);
  assert.equal(narrow, wide);
});

test("shows both versions when the file changed on disk, and overwrites neither", async (t) => {
  const { window, home } = await openOnSkill(t, { [FILE]: skill("a") });
  await window.click("Edit");
  await typeAtTheEnd(window, "mine");
  home.write(FILE, `${skill("a")}theirs`);
  await window.sees("theirs", "[aria-label=Conflict] .removed");
  await window.sees("mine", "[aria-label=Conflict] .added");
  await window.press("Control+s");
  await window.sees("Not saved yet");
  assert.equal(home.read(FILE), `${skill("a")}theirs`);
  await window.click("Save mine over it");
  await window.sees("Edited a");
  assert.equal(home.read(FILE), `${skill("a")}mine`);
  await window.click("Undo");
  await window.sees("theirs", ".cm-content");
});

test("unsaved text survives navigation and a crash", async (t) => {
  const { window, home, restart } = await openOnSkill(t, { [FILE]: skill("a") });
  await window.click("Edit");
  await typeAtTheEnd(window, "half");
  await window.click("Back");
  await window.click("Go on editing");
  await typeAtTheEnd(window, " a thought");
  const folder = ".local/share/skillscope/unsaved";
  await eventually(() =>
    readdirSync(home.path(folder)).some(
      (name) => name.endsWith("json") && home.read(`${folder}/${name}`).includes("half a thought"),
    ),
  );

  const again = await restart();
  await again.click("a");
  await again.click("Go on editing");
  await again.sees("half a thought", ".cm-content");
  assert.equal(home.read(FILE), skill("a"));
});

test("adds, renames and deletes a file, and copies a read-only skill to edit it", async (t) => {
  const { window, home } = await openOnSkill(t, { [FILE]: skill("a") });
  await window.click("Files 1");
  await window.click("Add a file");
  await window.fill("[name=path]", "../out.md");
  await window.sees("not a file inside", "dialog");
  await window.fill("[name=path]", "notes/a.md\n");
  await window.click("notes/a.md");
  await window.click("Rename this file");
  await window.fill("[name=path]", "b.md\n");
  await window.click("b.md");
  await window.click("Delete this file");
  await window.click("Move to the trash");
  await window.sees("Files 1");
  assert.ok(!existsSync(home.path(".agents/skills/a/b.md")));

  chmodSync(home.path(FILE), 0o444);
  await window.click("Copy and edit");
  await window.sees("a-2", "dialog");
  await window.click("Copy and edit");
  await window.sees("name: a-2", ".cm-content");
});

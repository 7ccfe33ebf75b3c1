import assert from "node:assert/strict";
import { test } from "node:test";
import { skill } from "../home.mjs";
import { open } from "./open.mjs";

const TWO = { ".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b", "Use for: reports") };

test("follows the system's language, reasons and findings too, until a setting overrides it", async (t) => {
  const { window } = await open(t, TWO, ["shop"], { LANG: "zh_CN.UTF-8" });
  await window.lists(["a", "b 被拒绝"]);
  await window.sees("第 3 行：description 含有冒号却没有加引号。");
  await window.click("问题");
  await window.sees("冒号未加引号");
  await window.click("设置");
  await window.click("English");
  // The window is drawn anew, and a click before that would be lost.
  await window.sees("Activity", "nav");
  await window.asSeenBy("Pi");
  await window.sees("Line 3: the description has a colon and no quotes.");
});

test("an input method's keys neither submit a form nor run a shortcut", async (t) => {
  const { window } = await open(t, TWO);
  const isSwallowed = (css, init) =>
    window.run(
      "return !document.querySelector(arguments[0]).dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, cancelable: true, ...arguments[1] }))",
      css,
      init,
    );
  await window.find("#rows");
  await isSwallowed("#rows", { key: "Delete", isComposing: true });
  await isSwallowed("#search", { key: "n", ctrlKey: true, keyCode: 229 });
  await window.click("Sources");
  assert.equal(await window.text("dialog"), "");
  await window.find("[name=source]");
  assert.deepEqual(
    [
      await isSwallowed("[name=source]", { key: "Enter", keyCode: 229 }),
      await isSwallowed("[name=source]", { key: "Enter" }),
    ],
    [true, false],
  );
});

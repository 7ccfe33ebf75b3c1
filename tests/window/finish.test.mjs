import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { environment, eventually, makeHome, program, skill } from "../home.mjs";
import { open, openOnSkill, TRUSTED } from "./open.mjs";

const TWO = { ".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b", "Use for: reports") };

test("follows the system's language, reasons and findings too, until a setting overrides it", async (t) => {
  const { window } = await open(t, TWO, ["shop"], { LANG: "zh_CN.UTF-8" });
  await window.lists(["a", "b 被拒绝"]);
  await window.sees("第 3 行：description 含有冒号却没有加引号。");
  await window.click("问题");
  await window.sees("冒号未加引号");
  await window.click("设置");
  await window.click("English");
  await window.click("Pi");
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
  await window.click("Install and update");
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

test("the palette and the context menu act on a skill, and a pane keeps its width", async (t) => {
  const { window, restart } = await openOnSkill(t, TWO);
  await window.lists(["a", "b Rejected"]);
  await window.press("Control+p");
  await window.fill("[role=combobox]", "hide from");
  await window.sees("Hide from the model", "[role=option]");
  await window.press("Enter");
  await window.lists(["a Hidden", "b Rejected"]);
  await window.rightClick("#item-2");
  await window.click("Fix it");
  await window.click("Apply the fixes");
  await window.lists(["a Hidden", "b"]);

  const width = (window) => window.run("return document.querySelector('nav').offsetWidth");
  const before = await width(window);
  await window.run("document.querySelector('[role=separator]').focus()");
  await window.press("Right", "Right");
  await eventually(async () => assert.equal(await width(window), before + 32));
  const again = await restart();
  await eventually(async () => assert.equal(await width(again), before + 32));
});

test("skillscope open shows its project in the window that is already there", async (t) => {
  const scratch = makeHome(t, {});
  // A bus that starts no services.
  const policy =
    '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>';
  scratch.write("bus.xml", `<busconfig><listen>unix:tmpdir=/tmp</listen>${policy}</busconfig>`);
  const bus = spawn("dbus-daemon", ["--config-file", scratch.path("bus.xml"), "--print-address"], {
    env: environment(scratch.top),
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => bus.kill());
  const DBUS_SESSION_BUS_ADDRESS = String(await once(bus.stdout, "data")).trim();
  const { window, home } = await open(t, { ...TRUSTED, "other/.pi/skills/c/SKILL.md": skill("c") }, ["shop"], {
    DBUS_SESSION_BUS_ADDRESS,
  });
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = { ...environment(home.top), DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS };
  assert.equal(spawnSync(program("skillscope"), ["open", "other"], { cwd: home.top, env }).status, 0);
  await window.lists(["c"]);
});

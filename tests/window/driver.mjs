// Drives the real window, with its real backend, through WebKitWebDriver. Needs a display: run it under xvfb-run.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { environment, eventually, program } from "../home.mjs";

const KEYS = {
  Enter: "\uE007",
  Escape: "\uE00C",
  Tab: "\uE004",
  Control: "\uE009",
  Shift: "\uE008",
  Up: "\uE013",
  Down: "\uE015",
  Left: "\uE012",
  Right: "\uE014",
  End: "\uE010",
  Home: "\uE011",
  Delete: "\uE017",
  Backspace: "\uE003",
  F1: "\uE031",
  F2: "\uE032",
  F10: "\uE03A",
};

/** Selects a control whose label ends in a name, as in "Select deploy". */
export const labelled = (words, name) => `[aria-label="${words} \u2068${name}\u2069"]`;

async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** They stand around the names in a sentence, and are invisible. */
const NAME_MARKS = /[\u2068\u2069]/g;

/** Runs in the page. Finds the visible control with these words, in the topmost layer that has one. */
const FIND = `
  const [words, within] = arguments;
  const layer = document.querySelector("[role=menu], .cell-card") ?? document.querySelector("dialog") ?? document;
  const controls = [...(within ? document.querySelectorAll(within) : [layer])].flatMap((scope) =>
    [...scope.querySelectorAll("button, summary, [role=menuitem], [role=treeitem], [role=gridcell], label")]);
  const shown = controls.filter((control) => !control.disabled && control.ariaDisabled !== "true" && getComputedStyle(control).visibility === "visible");
  const named = (control) => [control.getAttribute("aria-label"), control.querySelector(".name, .label")?.textContent, control.innerText.trim(), control.innerText.trim().split("\\n")[0]].map((name) => name?.replace(${NAME_MARKS}, ""));
  const found = shown.find((control) => named(control).includes(words));
  // The middle of a row may be an agent's mark.
  return found?.querySelector(".name") ?? found ?? null;`;

const MARKS = `return [...document.querySelectorAll("[role=grid] .row")].map((row) =>
  [...row.querySelectorAll(".name, [role=gridcell]:not(:first-child, .figure)")].map((cell) => cell.innerText.trim()).join(" "));`;

/** Runs in the page. What loads late can push a control from under the pointer. That click is swallowed, to be made again. */
const AIM = `const control = arguments[0];
  const aim = new AbortController();
  let hasMissed = false;
  addEventListener("click", (event) => {
    hasMissed = control.isConnected && !control.contains(event.target);
    if (!hasMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true, once: true, signal: aim.signal });
  window.endAim = () => (aim.abort(), hasMissed);`;

/** Runs in the page. Without OpenGL, a screenshot waits for the next paint, which a page at rest never has. */
const START_BLINKING = `
  const dot = document.body.appendChild(document.createElement("div"));
  dot.style.cssText = "position: fixed; inset: 0 auto auto 0; width: 1px; height: 1px; background: #00000001";
  const timer = setInterval(() => (dot.hidden = !dot.hidden), 100);
  window.stopBlinking = () => {
    clearInterval(timer);
    dot.remove();
  };`;

export async function launch(home, args = [], { binary = program("skillscope-desktop"), env: more } = {}) {
  const port = await freePort();
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = {
    ...environment(home),
    DISPLAY,
    XAUTHORITY,
    NO_AT_BRIDGE: "1",
    TAURI_WEBVIEW_AUTOMATION: "true",
    ...more,
  };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, cwd: home, stdio: "ignore", detached: true });
  let base = `http://127.0.0.1:${port}`;

  async function call(path, body, method = body ? "POST" : "GET") {
    const { value } = await (
      await fetch(base + path, { method, body: body && JSON.stringify(body), signal: AbortSignal.timeout(30_000) })
    ).json();
    if (value?.error) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  const kill = () => driver.exitCode === null && !driver.signalCode && process.kill(-driver.pid, "SIGKILL");
  process.on("exit", kill);
  await eventually(() => call("/status"));
  const launched = Date.now();
  const { sessionId } = await call("/session", {
    capabilities: { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } },
  });
  base += `/session/${sessionId}`;

  const run = (script, ...args) => call("/execute/sync", { script, args });
  const id = (element) => Object.values(element)[0];
  const find = (css) =>
    eventually(
      async () => (await run("return document.querySelector(arguments[0])", css)) ?? assert.fail(`nothing is ${css}`),
    );
  let isZoomed = false;
  async function clickElement(element) {
    await run("arguments[0].scrollIntoView({ block: 'nearest' })", element);
    // The driver's own pointer misses on a zoomed page.
    if (isZoomed) return void (await run("arguments[0].click()", element));
    await run(AIM, element);
    let hasMissed;
    try {
      await call(`/element/${id(element)}/click`, {});
    } finally {
      hasMissed = await run("return window.endAim?.()");
    }
    if (hasMissed) throw new Error("the control moved from under the pointer");
  }
  const keys = (actions) => call("/actions", { actions: [{ type: "key", id: "keys", actions }] });

  const window = {
    run,
    find,
    pid: driver.pid,
    launched,
    /** Ends the app as a crash would. */
    async kill() {
      const ended = new Promise((resolve) => driver.once("exit", resolve));
      process.off("exit", kill);
      if (kill()) await ended;
    },
    text: async (css = "body") =>
      (await run("return document.querySelector(arguments[0])?.innerText ?? ''", css)).replace(NAME_MARKS, ""),
    all: (css) =>
      run(
        `return [...document.querySelectorAll(arguments[0])].map((found) => found.innerText.replace(${NAME_MARKS}, "").replace(/\\s+/g, " ").trim())`,
        css,
      ),
    /** Waits until `css` shows these words. */
    sees: (words, css = "body") =>
      eventually(async () => {
        const text = (await window.text(css)).replace(/\s+/g, " ");
        if (!text.includes(words)) throw new Error(`${css} does not show "${words}". It shows: ${text.slice(0, 1500)}`);
      }),
    /** Waits until the rows of the list are these, each given by its name and then its tags. */
    lists: (rows) =>
      eventually(async () =>
        assert.deepEqual(await window.all("[role=treeitem][aria-level='2'] > :first-child"), rows),
      ),
    /** Waits until the rows of the table are these, each given by its name and then each agent's verdict. */
    marks: (rows) => eventually(async () => assert.deepEqual(await run(MARKS), rows)),
    gone: (css) => eventually(() => run("return !document.querySelector(arguments[0])", css)),
    click: (words, within) =>
      eventually(async () => {
        const control = await run(FIND, words, within ?? null);
        if (!control)
          throw new Error(`no control named "${words}". The window shows: ${(await window.text()).slice(0, 1500)}`);
        await clickElement(control);
      }),
    /** Goes to a place, and there to a tab. */
    async visit(place, tab) {
      await window.click(place, "nav");
      if (tab)
        await eventually(async () => {
          const at = (await window.all("main header > [role=tablist] > *")).findIndex((words) => words.startsWith(tab));
          return at >= 0 && window.clickOn(`main header > [role=tablist] > :nth-child(${at + 1})`);
        });
    },
    /** Goes to the list of one agent, or of all. */
    async asSeenBy(agent) {
      await window.clickOn("nav > button:nth-of-type(3)");
      await window.clickOn(".button.agent");
      await window.click(agent, "[role=menu]");
      await window.sees(agent, ".button.agent");
    },
    /** Chooses from the list's View menu. */
    async view(choice) {
      await window.clickOn("nav > button:nth-of-type(3)");
      await window.clickOn(".button.agent + button");
      await window.click(choice, "[role=menu]");
    },
    clickOn: (css) => eventually(async () => clickElement(await find(css))),
    /** The second click comes after `between`, by when the first may have changed what lies under the pointer. */
    async doubleClick(css, between) {
      const point = await run(
        `const { x, y, width, height } = arguments[0].getBoundingClientRect();
        return [x + width / 2, y + height / 2];`,
        await find(css),
      );
      const click = (detail) =>
        run(
          `document.elementFromPoint(...arguments[0])
            .dispatchEvent(new MouseEvent("click", { bubbles: true, detail: arguments[1] }))`,
          point,
          detail,
        );
      await click(1);
      await between?.();
      await click(2);
    },
    /** A real right click leaves the driver's button held down, and its Shift key dead. */
    async rightClick(css) {
      await run(
        `const { x, y } = arguments[0].getBoundingClientRect();
        arguments[0].dispatchEvent(new MouseEvent("contextmenu", { bubbles: true, clientX: x + 80, clientY: y + 20 }));`,
        await find(css),
      );
      await find("[role=menu]");
    },
    /** Replaces what a field holds, by typing. */
    async fill(css, text) {
      const field = await find(css);
      await run("arguments[0].focus(); arguments[0].select()", field);
      await (text
        ? call(`/element/${id(field)}/value`, { text: text.replaceAll("\n", KEYS.Enter) })
        : window.press("Backspace"));
    },
    choose: (css, words) =>
      eventually(() =>
        run(
          `const select = document.querySelector(arguments[0]);
           select.selectedIndex = [...select.options].findIndex((option) => option.text.includes(arguments[1]));
           return select.selectedIndex >= 0 && select.dispatchEvent(new Event("change", { bubbles: true }));`,
          css,
          words,
        ),
      ),
    type: (text) =>
      keys(
        [...text].flatMap((value) => [
          { type: "keyDown", value },
          { type: "keyUp", value },
        ]),
      ),
    /** Presses each chord in turn, such as "Control+k". */
    async press(...chords) {
      for (const chord of chords) {
        const values = chord.split("+").map((key) => KEYS[key] ?? key);
        await keys([
          ...values.map((value) => ({ type: "keyDown", value })),
          ...values.reverse().map((value) => ({ type: "keyUp", value })),
        ]);
        await call("/actions", undefined, "DELETE");
      }
    },
    async resize(width, height, zoom = 100) {
      isZoomed = zoom !== 100;
      await call("/window/rect", { width, height });
      await eventually(() => run("return innerWidth === arguments[0]", (100 * width) / zoom));
    },
    async screenshot(file) {
      await run(START_BLINKING);
      const picture = await call("/screenshot");
      await run("stopBlinking()");
      writeFileSync(file, Buffer.from(picture, "base64"));
    },
  };
  return window;
}

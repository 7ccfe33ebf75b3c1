// The real window against an empty one. It changes only a skill folder of its own in the project, and removes it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { environment, eventually, program, skill } from "../home.mjs";
import { launch } from "../window/driver.mjs";
import { median, percentile, usage } from "./figures.mjs";
import { writeSkill } from "./homes.mjs";

const ROUNDS = 15;
/** Without a graphics card Skillscope turns OpenGL off, so the empty window does too. */
export const EMPTY = [program("empty-window"), { WEBKIT_DISABLE_DMABUF_RENDERER: "1" }];
const HAS_OVERVIEW = `document.querySelector("[aria-label=Overview] h1")?.textContent.includes("attention")`;

/** Runs in the page: the time of the first frame after `condition` holds. */
export const when = (condition) => `new Promise((done) => {
  const look = () => (${condition} ? setTimeout(() => done(Date.now())) : requestAnimationFrame(look));
  requestAnimationFrame(look);
})`;

/** Runs in the page: the script time of `act(step)`, with all that Svelte does about it at once. */
const cost = (steps, pause, act) => `return (async () => {
  const [times, rows, box] = [[], document.querySelector("#rows"), document.querySelector("#search")];
  for (let step = 0; step < ${steps}; step++) {
    await new Promise((next) => setTimeout(next, ${pause}));
    const started = performance.now();
    ${act};
    for (let turn = 0; turn < 20; turn++) await 0;
    times.push(performance.now() - started);
  }
  return times;
})()`;
const TYPED = ["review branch", "deploy", "pdf"].flatMap((text) =>
  [...Array(2 * text.length).keys()].map((at) => text.slice(0, text.length - Math.abs(at + 1 - text.length))),
);
const STEPS = {
  keystroke: cost(
    TYPED.length,
    60,
    `box.value = ${JSON.stringify(TYPED)}[step]; box.dispatchEvent(new Event("input", { bubbles: true }))`,
  ),
  selection: cost(60, 60, `rows.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }))`),
  scroll: cost(60, 60, `rows.scrollTop += 120; rows.dispatchEvent(new Event("scroll"))`),
};

export async function untilIdle(window) {
  for (let before = -Infinity; usage(window.pid).cpu - before > 20; await sleep(700)) before = usage(window.pid).cpu;
}

/** The web view collects its garbage once more, up to 15 seconds after it last had work. */
const atRest = (window) => sleep(20_000).then(() => usage(window.pid));

/** Skillscope's own files go to a scratch folder, so that each start is a first one and the home gets none. */
export async function start({ home, project }, binary, more) {
  const own = mkdtempSync(join(tmpdir(), "bench-"));
  const env = { XDG_DATA_HOME: own, XDG_CACHE_HOME: own, TMPDIR: own, ...more };
  const window = await launch(home, binary ? [] : [project], { binary, env });
  const painted = await window.run(
    `return ${when(binary ? `document.querySelector("#rows")` : `document.querySelector("#item-1")`)}`,
  );
  const stop = () => window.kill().then(() => rmSync(own, { recursive: true, force: true, maxRetries: 5 }));
  return { window, stop, launchMs: painted - window.launched };
}

export async function launches(place) {
  const times = { empty: [], ours: [], overview: [] };
  const megabytes = {};
  const kinds = [["empty", ...EMPTY], ["ours"]];
  for (let round = 0; round < ROUNDS; round++)
    for (const [kind, binary, env] of kinds) {
      const { window, stop, launchMs } = await start(place, binary, env);
      times[kind].push(launchMs);
      if (kind === "ours") {
        const complete = await window.run(`return ${when(HAS_OVERVIEW)}`);
        times.overview.push(complete - window.launched - launchMs);
      }
      if (round === 0) megabytes[kind] = await untilIdle(window).then(() => usage(window.pid).megabytes);
      await stop();
    }
  return { empty: median(times.empty), ours: median(times.ours), overview: median(times.overview), megabytes };
}

export async function inUse(place, changes) {
  const folder = join(place.project, ".agents/skills/0-bench");
  const edit = (text) => writeFileSync(join(folder, "probe/SKILL.md"), skill("0-probe", text));
  mkdirSync(join(folder, "probe"), { recursive: true });
  edit("First.");
  const { window, stop } = await start(place);
  try {
    const figures = {};
    await untilIdle(window);
    // A search opens the skill, wherever its row is.
    await window.fill("#search", "0-probe");
    await window.fill("#search", "");
    async function delay(condition, act) {
      await untilIdle(window);
      await window.run(`window.seen = ${when(condition)}`);
      const started = await act();
      return (await window.run("return window.seen")) - started;
    }
    const [edits, toggles] = [[], []];
    for (let round = 0; round < 10; round++) {
      edits.push(
        await delay(
          `document.querySelector("#rows").textContent.includes("Edit ${round}.")`,
          () => (edit(`Edit ${round}.`), Date.now()),
        ),
      );
    }
    for (let round = 0; round < 10; round++) {
      const flip = () => window.run("document.querySelector('[role=switch]').click(); return Date.now()");
      toggles.push(
        await delay(
          `!document.querySelector("#rows [aria-selected=true] [data-tone=hide]") === ${round % 2 === 1}`,
          flip,
        ),
      );
    }
    Object.assign(figures, { edit: median(edits), toggle: median(toggles) });
    await untilIdle(window);
    for (const [name, script] of Object.entries(STEPS)) figures[name] = percentile(await window.run(script), 0.95);

    const before = await atRest(window);
    await sleep(5000);
    figures.idleCpu = usage(window.pid).cpu - before.cpu;
    const memory = [];
    for (let change = 0; change <= changes; change++) {
      edit(`Change ${change}.`);
      await sleep(150);
      if (change % (changes / 2) === 0) memory.push((await atRest(window)).megabytes);
    }
    return { ...figures, memory, updates: await checkout(window, folder, place.home) };
  } finally {
    await stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** How many different totals the footer shows while git checks out 1,000 skills. */
async function checkout(window, folder, home) {
  const source = mkdtempSync(join(tmpdir(), "bench-"));
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...words], {
      cwd: source,
      env: environment(home),
      stdio: "ignore",
    });
  for (let index = 0; index < 1000; index++) writeSkill(source, `checked-out-${index}`, index + 1);
  for (const step of [["init"], ["add", "--all"], ["commit", "--message=Skills"]]) git(...step);
  await window.run(`const footer = document.querySelector(".figures");
    window.totals = new Set();
    new MutationObserver(() => window.totals.add(footer.textContent)).observe(footer, { subtree: true, characterData: true, childList: true });`);
  git(`--work-tree=${folder}`, "checkout", "HEAD", "--", ".");
  await eventually(() => window.run("return window.totals.size > 0"));
  await untilIdle(window);
  rmSync(source, { recursive: true });
  return window.run("return window.totals.size");
}

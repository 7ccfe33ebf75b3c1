// How long each click takes to show, in a home with 1,000 skills, 12 agents and 30 projects.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, percentile } from "./figures.mjs";
import { AGENT_FOLDERS, generate, write, writeSkill } from "./homes.mjs";
import { EMPTY, start, untilIdle, when } from "./window.mjs";

const ROUNDS = 8;
const place = (at) => `nav > button:nth-of-type(${at + 2})`;
const tab = (at) => `main [role=tab]:nth-child(${at})`;
const shows = (css) => `document.querySelector(${JSON.stringify(css)})`;
const reads = (css, words) => `${shows(css)}?.textContent.includes(${JSON.stringify(words)})`;
const TITLE = shows("[aria-label=Details] h1");

/** Each with what is clicked, and what holds once all that it asked for is on the page. */
const CLICKS = [
  ["A row", "#item-2 .name", `${TITLE}?.textContent === ${shows("#item-2 .name")}.textContent`],
  ["Another row", "#item-5 .name", `${TITLE}?.textContent === ${shows("#item-5 .name")}.textContent`],
  ["Files", tab(2), shows("[aria-label=Details] pre")],
  ["Instructions", tab(1), shows(".markdown")],
  ["A mark, off", "#mark-5-1", shows("#mark-5-1 .disabled")],
  ["A mark, on", "#mark-5-1", shows("#mark-5-1 .listed")],
  ["The agents' menu", ".button.agent", shows("[role=menu]")],
  ["One agent", "[role=menu] > :nth-child(3)", `!${shows("#mark-2-2")}`],
  ["The agents' menu", ".button.agent", shows("[role=menu]")],
  ["All agents", "[role=menuitem]", shows("#mark-2-2")],
  ["Overview", place(0), shows("main .columns li")],
  ["Problems", tab(3), shows("main :is(details, .nothing button)")],
  ["Projects", place(2), shows("main dl")],
  ["Sources", place(3), shows("main [role=switch]")],
  ["Activity", place(4), shows(".timeline .band")],
  ["Settings", place(5), reads("main h1", "Settings")],
  ["Skills", place(1), shows("#item-2")],
];

function livedIn(folder) {
  const { home, project } = generate(folder, 1000);
  for (const agent of AGENT_FOLDERS.slice(0, 6)) mkdirSync(join(home, agent), { recursive: true });
  const projects = [project];
  for (let index = 1; index < 30; index++) {
    projects.push(join(home, `code/project-${index}`));
    write(join(projects[index], ".git/HEAD"), "ref: refs/heads/main\n");
    writeSkill(join(projects[index], ".agents/skills"), `own-${index}`, index);
  }
  write(join(home, ".pi/agent/trust.json"), JSON.stringify(Object.fromEntries(projects.map((path) => [path, true]))));
  return { home, project };
}

/** `frame` is the time to the first frame after a click, and `whole` to the one that has all of its result. */
export async function clicks(folder) {
  const home = livedIn(folder);
  const starts = [];
  for (let round = 0; round < 9; round++) {
    const { stop, launchMs } = await start(home, ...EMPTY);
    starts.push(launchMs);
    await stop();
  }
  const { window, stop } = await start(home);
  const times = [];
  try {
    await untilIdle(window);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, css, condition] of CLICKS) {
        const [frame, whole] = await window.run(
          `const started = Date.now();
          arguments[0].click();
          return Promise.all([${when("true")}, ${when(condition)}]).then((all) => all.map((at) => at - started));`,
          await window.find(css),
        );
        times.push({ name, frame, whole });
        await sleep(600);
      }
    }
  } finally {
    await stop();
  }
  const of = (all, kind) => all.map((time) => time[kind]);
  const each = [...new Set(of(times, "name"))].map((name) => {
    const own = times.filter((time) => time.name === name);
    return { name, frame: median(of(own, "frame")), whole: median(of(own, "whole")) };
  });
  const [frame, whole] = ["frame", "whole"].map((kind) => percentile(of(times, kind), 0.95));
  return { empty: median(starts), frame, whole, each };
}

// Trying requests and running examples, against a stand-in for the endpoint.
import assert from "node:assert/strict";
import { test } from "node:test";
import { byLastWord, endpoint } from "../endpoint.mjs";
import { eventually, skill } from "../home.mjs";
import { open } from "./open.mjs";

const NOTES = ".agents/skills/notes/SKILL.md";
const EXAMPLES = ".agents/skills/notes/evals/trigger-evals.json";
const SKILLS = {
  ".agents/skills/charts/SKILL.md": skill("charts", "Draws weekly sales plots."),
  [NOTES]: skill("notes", "Writes the changelog."),
};
const setUp = ({ url }) => ({
  ".config/skillscope/config.toml": `[triggers]\nask = "model"\nendpoint = "${url}"\nmodel = "m"\nruns = 2\n`,
});

test("is set up in place, tries a request, and tries an unsaved description", async (t) => {
  const server = await endpoint(t, byLastWord);
  const { window, home } = await open(t, SKILLS);
  await window.click("notes");
  await window.click("Triggers");
  await window.sees("Nothing is sent until you set this up.");
  await window.click("Set up");
  await window.click("A model");
  await window.fill("[name=trigger-endpoint]", `${server.url}\n`);
  await window.fill("[name=trigger-model]", "m\n");
  await window.click("Done");
  await window.sees("go to m at 127.0.0.1");
  await window.fill("[name=request]", "draw plots\n");
  await window.sees("charts picked in 3 of 3 notes Writes the changelog. charts Draws weekly sales plots.");

  await window.click("Edit");
  await window.click("Frontmatter form");
  await window.fill("[name=description]", "Sums up weekly sales figures");
  await window.sees("charts sales, weekly", "[aria-label='Skills that share its words']");
  await window.sees("sales figures", ".cm-content");
  await window.click("Triggers", "[aria-label=Editor]");
  await window.fill("[aria-label=Editor] [name=request]", "show figures");
  await window.click("Try it", "[aria-label=Editor]");
  await window.sees("notes picked in 3 of 3", "[aria-label=Editor] .card");
  assert.equal(home.read(NOTES), SKILLS[NOTES]);
});

test("keeps examples beside another tool's keys, and shows results before and after an edit", async (t) => {
  const server = await endpoint(t, byLastWord);
  const theirs = '[\r\n  { "id": 7, "query": "a new release", "should_trigger": true }\r\n]\r\n';
  const { window, home } = await open(t, { ...SKILLS, ...setUp(server), [EXAMPLES]: theirs });
  await window.click("notes");
  await window.click("Triggers");
  await window.fill("[name=request]", "draw plots");
  await window.click("should not trigger");
  await window.click("Run them, 4 calls");
  await window.sees("correctly not triggered: 1 · misses: 1");
  assert.ok(home.read(EXAMPLES).startsWith(theirs.slice(0, -6)));

  home.write(NOTES, skill("notes", "Writes the changelog of a release."));
  await window.sees("These results are stale");
  await window.click("Run them, 4 calls");
  await window.sees("2 of 2 pass now; 1 of 2 passed before");
  await window.sees("Miss → Hit");
  await window.gone("[aria-label=Examples] .warn");

  await window.fill("[name=request]", "bake bread");
  await window.click("should not trigger");
  await window.click("Run them, 6 calls");
  await window.sees(
    "2 of 2 pass now; 1 of 2 passed before the description changed. That counts the examples that both",
  );
  await window.click("Rename");
  await window.fill("[name=name]", "release-notes\n");
  await window.sees("These results are stale");
  await window.sees("Miss → Hit");
  await window.click("Set up");
  await window.fill("[name=trigger-model]", "other\n");
  await window.click("Done");
  await window.sees("go to other at");
  await window.click("Run them, 6 calls");
  await window.sees("so it is not compared");
});

test("a run goes on while the user looks elsewhere or tries a request, whose answer goes stale", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const server = await endpoint(t, async (call) => (call.user === "the changelog" && (await held), byLastWord(call)));
  const examples = '[{ "query": "the changelog", "should_trigger": true }]';
  const { window, home } = await open(t, { ...SKILLS, ...setUp(server), [EXAMPLES]: examples });
  await window.click("notes");
  await window.click("Triggers");
  await window.click("Run them, 2 calls");
  await window.fill("[name=request]", "a summary\n");
  await window.sees("No skill picked in 2 of 2");
  await window.click("Settings", "nav");
  await window.sees("Testing: 0 of 2 runs", "footer");
  await window.asSeenBy("Pi");
  home.write(NOTES, skill("notes", "Writes a summary."));
  await window.sees("This answer is stale");
  await window.click("Rename");
  await window.fill("[name=name]", "memos\n");
  await window.gone("dialog");
  release();
  await window.sees("Hits: 1");
});

test("drafts examples and a description, and saves neither without a click", async (t) => {
  const drafts = ["one release", "two release", "<b>bread</b>", "cake"].map((query, n) => ({
    query,
    should_trigger: n < 2,
  }));
  const server = await endpoint(t, (call) => {
    if (call.system.includes("test cases")) return `Here:\n${JSON.stringify(drafts)}`;
    return call.system.includes("You improve") ? "Use for: a release" : byLastWord(call);
  });
  const { window, home } = await open(t, { ...SKILLS, ...setUp(server) });
  await window.click("notes");
  await window.click("Triggers");
  await window.click("Draft examples, 1 call");
  await window.sees("<b>bread</b>");
  await window.click("Keep 4 examples");
  await window.click("Suggest a description, 9 calls");
  await window.sees("Now: 1 of 2 pass Suggested: 2 of 2 pass");
  assert.doesNotMatch(server.calls.find(({ system }) => system.includes("You improve")).user, /two release|cake/);
  assert.equal(home.read(NOTES), SKILLS[NOTES]);
  home.write(NOTES, skill("notes", "Edited elsewhere."));
  await window.sees("The description has changed since this was suggested");
  await window.sees("Edited elsewhere.", '[aria-label="The model\'s description"]');
  home.write(NOTES, SKILLS[NOTES]);
  await window.click("Use this description");
  await eventually(() => assert.equal(home.read(NOTES), skill("notes", '"Use for: a release"')));
});

test("a selection's run can be stopped, and a hidden skill is not tried", async (t) => {
  let hangs = true;
  const server = await endpoint(t, (call) => (hangs ? new Promise(() => {}) : byLastWord(call)));
  const { window } = await open(t, {
    ...SKILLS,
    ...setUp(server),
    [EXAMPLES]: '[{ "query": "draw plots", "should_trigger": true }]',
  });
  await window.click("notes");
  await window.press("Control+a");
  await window.click("More for the selection");
  await window.click("Run their examples…");
  await window.click("Run them, 2 calls");
  await window.sees("0 of 2 runs", "dialog");
  await window.click("Stop", "dialog");
  await window.sees("You stopped it", "dialog");
  hangs = false;
  await window.click("Run them, 2 calls");
  await window.sees("charts was picked instead", "dialog");
  await window.click("Close");

  await window.click("Hide from the model");
  await window.click("Triggers");
  await window.sees("Pi does not give its model this skill's description.");
});

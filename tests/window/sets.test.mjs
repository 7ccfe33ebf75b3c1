// Whole jobs with skills as names: the overview, copies, sets, projects and the budget.
import assert from "node:assert/strict";
import { existsSync, realpathSync, renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { labelled } from "./driver.mjs";
import { open, TRUSTED } from "./open.mjs";

const inFolder = (folder, ...names) =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}/SKILL.md`, skill(name)]));
const SHOP = "[aria-label=shop]";
const OVERVIEW = "[aria-label=Overview]";

test("opens on the overview, whose buttons fix one thing after another", async (t) => {
  const { window } = await open(t, {
    ...TRUSTED,
    ...inFolder(".pi/agent/skills", "twice", "mine"),
    ...inFolder(".claude/skills", "twice"),
    ".pi/agent/skills/colon/SKILL.md": skill("colon", "Use for: pages"),
  });
  await window.sees("3 things need attention", OVERVIEW);
  await window.lists(["colon Rejected", "mine", "twice 2 copies"]);
  await window.click("Fix…");
  await window.click("Apply the fixes");
  await window.click("Overview");
  await window.sees("2 things need attention");
  await window.click("Merge copies…");
  await window.click("Merge them");
  await window.sees("1 thing needs attention");
  await window.click("Share…");
  await window.click("Share");
  await window.sees("Nothing needs attention");
  await window.sees("Claude Code 3 listed", "[aria-label=Agents]");
});

test("copies of a name are one row, and one of them can be kept for every agent", async (t) => {
  const { window, home } = await open(t, {
    ...inFolder(".pi/agent/skills", "notes"),
    ".pi/agent/skills/z/SKILL.md": skill("z", "Z."),
    ...inFolder(".codex/skills", "notes"),
    ".claude/skills/notes/SKILL.md": skill("notes", "Does it in another way, and at greater length."),
  });
  await window.view("Table of all agents");
  await window.sees("3 copies, 1 differs", "[role=grid]");
  await window.click("Tokens");
  await window.click("Tokens");
  await window.marks(["z Listed – –", "notes Listed Listed Listed"]);
  await window.click("notes");
  await window.click("3 copies, 1 differs", "[aria-label=Details]");
  await window.click("Compare");
  await window.sees("greater length", "dialog");
  await window.click("Close");
  await window.click("Keep this copy for every agent…");
  await window.click("Keep one copy");
  await window.gone("[aria-label=Copies]");
  const files = [".pi/agent", ".codex", ".claude"].map((folder) => realpathSync(home.path(`${folder}/skills/notes`)));
  assert.equal(new Set(files).size, 1);
});

test("gives two projects different skills, in an agent without a switch too", async (t) => {
  const { window, home } = await open(t, {
    ...TRUSTED,
    ...inFolder(".agents/skills", "css", "sql"),
    ".codex/config.toml": "",
    "blog/.git/HEAD": "",
  });
  for (const [name, set] of [
    ["css", "Web"],
    ["sql", "Data"],
  ]) {
    await window.clickOn(labelled("Select", name));
    await window.click("Add to a set", "[aria-label=Selection]");
    await window.click("New set…");
    await window.fill("[name=name]", `${set}\n`);
    await window.sees(`${set} 1`, "nav");
    await window.gone("[aria-label=Selection]");
  }
  await window.click("Projects");
  await window.click("Choose sets…");
  await window.click("Web");
  await window.sees("Codex has no switch for one project", "dialog");
  await window.clickOn("[name='shelve:Data']");
  await window.gone("[aria-label='Does not match the sets']");
  await window.click("Use these sets");
  await window.sees("Pi 1 listed", SHOP);
  await window.sees("Codex 1 listed", SHOP);

  await window.click("Open another project…");
  await window.fill("[name=path]", "~/blog\n");
  await window.click("Choose sets…", "[aria-label=blog]");
  await window.click("Data");
  await window.sees("Some agents cannot switch skills off", "dialog");
  await window.click("Use these sets");
  await window.gone("dialog");
  await window.view("Table of all agents");
  await window.marks(["css Skipped Skipped", "sql Listed Listed"]);

  home.write(".agents/skills/late/SKILL.md", skill("late"));
  await window.click("Projects");
  await window.sees("This project does not match its sets. late", SHOP);
  await window.click("Copy sets from", SHOP);
  await window.click("blog");
  await window.click("Use these sets");
  await window.sees("shop now uses Data", "footer");
  assert.ok(existsSync(home.path("shop/.agents/skills/sql/SKILL.md")));
});

test("a new set takes the skills that are ticked in its dialog, and the palette finds it", async (t) => {
  const { window } = await open(t, { ...TRUSTED, ...inFolder(".agents/skills", "css", "sql", "tax") });
  await window.click("Projects");
  await window.click("New set…");
  await window.fill("[name=name]", "Books");
  await window.clickOn("#pickable-1");
  await window.fill("[name=among]", "TA");
  await window.gone("#pickable-1");
  await window.clickOn("#pickable-0");
  await window.sees("2 skills selected", "dialog");
  await window.click("Make the set");
  await window.sees("Books 2", "nav");

  await window.click("Sources", "nav");
  await window.press("Control+k");
  await window.fill("[role=combobox]", "books\n");
  await window.lists(["sql", "tax"]);
});

test("a set is made by keyboard, and says which copy other projects get and which members are not seen", async (t) => {
  const { window } = await open(t, {
    ...TRUSTED,
    ...inFolder(".agents/skills", "sql", "tax", "tax-forms"),
    ...inFolder("shop/.agents/skills", "sql", "till"),
    ".claude/skills/only-claude/SKILL.md": skill("only-claude"),
  });
  await window.click("Projects");
  await window.click("New set…");
  await window.fill("[name=name]", "Books");
  await window.fill("[name=among]", "tax");
  await window.press("Down", "Enter");
  await window.fill("[name=among]", "only\n");
  await window.fill("[name=among]", "sql\n");
  await window.sees("3 skills selected", "dialog");
  await window.sees("Other projects will get your own sql, from ~/.agents/skills/sql.", "dialog");
  await window.click("Make the set");
  await window.gone("dialog");
  await window.click("Choose sets…");
  assert.equal(await window.run("return document.activeElement.value"), "Books");
  await window.press("Escape");

  await window.click("Books", "nav");
  await window.clickOn(".button.agent");
  await window.click("Pi", "[role=menu]");
  await window.sees("Not seen here: only-claude.");
  await window.sees("tax-forms", "#rows");
  await window.click("Projects");
  await window.click("Skills", "nav");
  await window.sees("till", "#rows");
});

test("a project's card repairs it, keeps one more skill on and asks for trust, and a new skill joins a set", async (t) => {
  const { window, home } = await open(t, { ...inFolder(".agents/skills", "css", "sql", "tax"), "shop/.git/HEAD": "" });
  await window.clickOn(labelled("Select", "css"));
  await window.click("Add to a set", "[aria-label=Selection]");
  await window.click("New set…");
  await window.fill("[name=name]", "Web\n");
  await window.sees("Web 1", "nav");
  await window.click("Projects");
  await window.click("Choose sets…");
  await window.click("Web");
  await window.sees("until you trust it", "dialog");
  await window.click("Use these sets");
  await window.click("Trust the project…", SHOP);
  await window.sees("Trust covers more than skills", "dialog");
  await window.click("Trust the project", "dialog");
  await window.sees("Pi 1 listed", SHOP);

  rmSync(home.path("shop/.pi"), { recursive: true });
  await window.click("Repair", SHOP);
  await window.sees("Reapplied the sets of shop", "footer");
  await window.sees("Pi 1 listed", SHOP);

  await window.click("Keep one more skill on…");
  await window.fill("[name=name]", "ta\n");
  await window.sees("Pi 2 listed", SHOP);
  await window.click("Stop keeping tax on");
  await window.sees("Pi 1 listed", SHOP);
  await eventually(() => window.run("return document.activeElement.id === 'page'"));

  await window.asSeenBy("Pi");
  await window.click("New skill");
  await window.fill("[name=name]", "html");
  await window.fill("[name=description]", "Writes pages. Use for markup.");
  await window.clickOn("[name='set:Web']");
  await window.sees("Pi gets html", "dialog");
  await window.click("Create the skill");
  await window.sees("Web 2", "nav");
});

test("a note is kept outside the skill, also when the next skill is opened at once", async (t) => {
  const { window, home } = await open(t, inFolder(".agents/skills", "a", "b"));
  await window.click("a");
  await window.click("About");
  await window.click("Add a private note");
  await window.fill("[aria-label='Private note']", "<b>Ask first</b>");
  await window.click("b");
  await window.sees("Changed the note on a", "footer");
  await window.click("a");
  await window.sees("<b>Ask first</b>", "[aria-label=Details]");
  assert.equal(home.read(".agents/skills/a/SKILL.md"), skill("a"));
});

test("fits an agent to its budget, with a bar that follows the ticks", async (t) => {
  const many = Array.from({ length: 60 }, (_, n) => [
    `.claude/skills/s${n}/SKILL.md`,
    skill(`s${n}`, `Does job ${n}, ${"and more ".repeat(60)}`),
  ]);
  const { window } = await open(t, Object.fromEntries(many));
  await window.click("Fit to budget…");
  const after = async () => Number(/After\s+(\d+)%/.exec(await window.text("dialog"))?.[1]);
  await eventually(async () => (await after()) < 95);
  const proposed = await after();
  await window.clickOn("dialog :checked");
  await eventually(async () => (await after()) > proposed);
  await window.clickOn("dialog [type=checkbox]");
  await eventually(async () => (await after()) === proposed);
  await window.clickOn("dialog .main[aria-disabled=false]");
  await window.sees("Made room in Claude Code", "footer");
  await eventually(async () => !(await window.text(OVERVIEW)).includes("% of its budget"));
});

test("a project whose folder was renamed says so", async (t) => {
  const { window, home } = await open(t, { ...TRUSTED, ...inFolder("shop/.pi/skills", "a") });
  await window.lists(["a"]);
  renameSync(home.path("shop"), home.path("store"));
  await window.sees("~/shop is no longer there.");
  await window.click("Open another project…", "main");
  await window.fill("[name=path]", "~/store\n");
  await window.lists(["a"]);
});

test("a bulk change lists what it leaves out, and does the rest", async (t) => {
  const { window } = await open(t, {
    ...inFolder(".agents/skills", "a", "b"),
    ".agents/skills/dead": { link: "nowhere" },
  });
  await window.click("a");
  await window.press("Control+a");
  await window.click("Hide");
  await window.sees("dead", "dialog");
  await window.click("Go ahead");
  await window.sees("Hid 2 skills from the model", "footer");
});

test("a damaged record is set aside and told of, and changes go on", async (t) => {
  const { window } = await open(t, {
    ...inFolder(".agents/skills", "a"),
    ".local/share/skillscope/journal/pending.json": "{ half",
  });
  await window.sees("damaged", "[role=status]");
  await window.click("Got it");
  await window.gone("main > [role=status]");
  await window.click("a");
  await window.click("Hide from the model");
  await window.lists(["a Hidden"]);
});

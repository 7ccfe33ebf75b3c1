import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { open, openOnSkill } from "./open.mjs";

const PLUGIN = {
  ".codex/config.toml": '[plugins."desk@team"]\nenabled = true\n',
  ".codex/plugins/cache/team/desk/local/.codex-plugin/plugin.json": '{"name":"desk"}',
  ".codex/plugins/cache/team/desk/local/skills/quote/SKILL.md": skill("quote"),
};

test("a plugin is switched off from one of its skills, and on again under Sources", async (t) => {
  const { window, home } = await openOnSkill(t, PLUGIN);
  await window.click("Details");
  await window.click("Switch off the plugin (Codex)");
  await window.sees("hooks and MCP servers", "dialog");
  await window.click("Switch off", "dialog");
  await window.gone("dialog");
  await window.sees("Its plugin, desk@team, is not switched on");
  assert.match(home.read(".codex/config.toml"), /enabled = false/);
  await window.click("Sources", "nav");
  await window.clickOn("[aria-label=Plugins] [role=switch][aria-checked=false]");
  await window.sees("hooks and MCP servers", "dialog");
  await window.click("Switch on", "dialog");
  await eventually(() => home.read(".codex/config.toml") === PLUGIN[".codex/config.toml"]);
});

test("a shared skill that no agent reads is shown, and can be shared", async (t) => {
  const { window, home } = await openOnSkill(t, {
    ".claude/settings.json": "{}",
    ".agents/skills/minutes/SKILL.md": skill("minutes"),
  });
  await window.sees("nor any other agent shown here reads ~/.agents/skills");
  await window.click("Share with Claude Code");
  await window.sees(".claude/skills/minutes", "dialog");
  await window.click("Share", "dialog");
  await eventually(() => home.read(".claude/skills/minutes/SKILL.md") === skill("minutes"));
});

test("Settings shows the installed version beside the one that was checked", async (t) => {
  const { window } = await open(
    t,
    {
      ".claude/settings.json": "{}",
      ".local/share/claude/versions/9.8.7": "",
      ".local/bin/claude": { link: "../share/claude/versions/9.8.7" },
    },
    ["shop"],
    { PATH: "/usr/bin:/bin" },
  );
  await window.click("Settings");
  await window.sees("9.8.7 installed Checked against", "[aria-label=Agents]");
});

test("a tool of one's own is added by its name and folder", async (t) => {
  const { window } = await open(t, { "pocket/skills/jot/SKILL.md": skill("jot") });
  await window.click("Settings");
  await window.fill(`[aria-label="Tool's name"]`, "Pocket");
  await window.fill(`[aria-label="Tool's folder"]`, "~/pocket/skills\n");
  await window.asSeenBy("Pocket");
  await window.sees("jot");
});

test("an editor says how we know its rules, and gets a copy that follows an edit made outside", async (t) => {
  const { window, home } = await openOnSkill(t, {
    ".claude/skills/minutes/SKILL.md": skill("minutes"),
    ".kiro/settings.json": "{}",
  });
  await window.click("Share…", "[aria-label=Verdicts]");
  await window.sees(".kiro/skills/minutes", "dialog");
  await window.click("Share", "dialog");
  await window.gone("dialog");
  const edited = `${skill("minutes")}One more step.\n`;
  home.write(".claude/skills/minutes/SKILL.md", edited);
  await eventually(() => home.read(".kiro/skills/minutes/SKILL.md") === edited);
  await window.click("Settings");
  await window.sees("From its maker's docs", "[aria-label=Agents]");
});

test("with twenty agents no column's name is cut off, and the keys reach the last", async (t) => {
  const folders =
    ".claude .codex .gemini .copilot .qwen .kimi-code .cline .factory .openclaw .hermes .kilo .cursor .kiro .junie .trae .roo .augment .continue .codeium/windsurf .config/goose";
  const files = Object.fromEntries(folders.split(" ").map((folder) => [`${folder}/marker`, ""]));
  const { window } = await open(t, { ...files, ".agents/skills/minutes/SKILL.md": skill("minutes") });
  await window.resize(900, 700);
  await window.view("Table of all agents");
  await window.sees("Roo Code", "#rows");
  const cut = () =>
    window.run(
      `return [...document.querySelectorAll("#rows .head b")].filter((b) => b.scrollHeight > b.clientHeight + 1 || b.scrollWidth > b.clientWidth + 3).map((b) => b.textContent)`,
    );
  await eventually(async () => assert.deepEqual(await cut(), []));
  await window.clickOn("#rows .row [role=gridcell]:nth-child(2)");
  await window.sees("this skill", "[role=dialog]");
  await window.press("Escape");
  await eventually(() => window.run(`return document.activeElement.id === "rows"`));
  for (let step = 0; step < 21; step++) await window.press("Right");
  await eventually(() => window.run(`return document.querySelector("#rows").scrollLeft > 0`));
});

test("an install is shared with an editor too", async (t) => {
  const { window, home } = await open(t, {
    ".kiro/settings.json": "{}",
    ".claude/settings.json": "{}",
    "source/minutes/SKILL.md": skill("minutes"),
  });
  await window.click("Install a skill");
  await window.fill("[name=source]", `${home.path("source")}\n`);
  await window.click("Install 1 skill…");
  await window.sees("Kiro", "[aria-label='Also share with']");
  await window.sees("get minutes", "dialog");
  await window.click("Install", "dialog");
  await eventually(() => home.read(".kiro/skills/minutes/SKILL.md") === skill("minutes"));
});

test("a window that no terminal started has the variables of the login shell", async (t) => {
  const files = {
    ".profile": 'export PI_CODING_AGENT_DIR="$HOME/elsewhere"\n',
    "elsewhere/skills/far/SKILL.md": skill("far"),
  };
  const { window } = await open(t, files, ["shop"], { SHELL: "/bin/bash" });
  await window.sees("Does far.");
});

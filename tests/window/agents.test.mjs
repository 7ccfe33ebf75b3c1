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
  await window.click("Switch off the plugin");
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
  await window.click("Pocket", "nav");
  await window.sees("jot");
});

test("an editor says how we know its rules, and gets a copy that follows an edit made outside", async (t) => {
  const { window, home } = await openOnSkill(t, {
    ".claude/skills/minutes/SKILL.md": skill("minutes"),
    ".kiro/settings.json": "{}",
  });
  await window.click("Share with Kiro");
  await window.sees(".kiro/skills/minutes", "dialog");
  await window.click("Share", "dialog");
  await window.gone("dialog");
  const edited = `${skill("minutes")}One more step.\n`;
  home.write(".claude/skills/minutes/SKILL.md", edited);
  await eventually(() => home.read(".kiro/skills/minutes/SKILL.md") === edited);
  await window.click("Settings");
  await window.sees("From its maker's docs", "[aria-label=Agents]");
});

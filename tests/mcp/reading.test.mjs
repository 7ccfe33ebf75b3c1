import { PromptListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { eventually, makeHome, skill } from "../home.mjs";
import { CONFIG, connect, settings } from "./client.mjs";

const at = (name, ...rest) => ({ [`shop/.agents/skills/${name}/SKILL.md`]: skill(name, ...rest) });
const HIDDEN = "disable-model-invocation: true\n";
const names = ({ skills }) => skills.map(({ name }) => name);

test("lists skills in its instructions, and offers hidden ones as prompts", async (t) => {
  const home = makeHome(t, { ...at("notes", "Writes <notes>."), ...at("deploy", "Ships notes.", HIDDEN) });
  const { client, call, tools } = await connect(home);
  assert.match(client.getInstructions(), /<name>notes<\/name>\s+<description>Writes &lt;notes&gt;/);
  assert.match(client.getInstructions(), /write-a-skill/);
  assert.doesNotMatch(client.getInstructions(), /deploy/);
  assert.deepEqual(await tools(), ["list_skills", "read_skill", "read_skill_file", "run_skill_script"]);
  assert.deepEqual(names(await call("list_skills", { query: "notes" })), ["notes"]);
  const { messages } = await client.getPrompt({ name: "deploy", arguments: { request: "Now." } });
  assert.equal(messages[0].content.text, '<skill name="deploy">\n# About deploy\n</skill>\n\nNow.');

  let told = false;
  client.setNotificationHandler(PromptListChangedNotificationSchema, () => (told = true));
  home.write("shop/.agents/skills/notes/SKILL.md", skill("notes", "Writes.", HIDDEN));
  await eventually(() => told);
  assert.deepEqual(
    (await client.listPrompts()).prompts.map(({ name }) => name),
    ["deploy", "notes"],
  );
});

test("sends no listing when it is off or cannot be read, and refuses a tool that is not offered", async (t) => {
  const home = makeHome(t, { ...at("notes"), ...settings("prompt_listing = false") });
  const first = await connect(home);
  assert.doesNotMatch(first.client.getInstructions(), /notes/);
  assert.deepEqual(names(await first.call("list_skills", { query: "notes" })), ["notes"]);
  home.write(CONFIG, '[library]\ntools = ["list_skills"]\n');
  const { client, tools, refusal, cli } = await connect(home);
  assert.doesNotMatch(client.getInstructions(), /notes/);
  assert.deepEqual(await tools(), ["list_skills"]);
  assert.match(await refusal("read_skill", { name: "notes" }), /not offered/);
  home.write(CONFIG, '[library]\ntools = ["list_skills"\n');
  assert.match(await refusal("read_skill", { name: "notes" }), /config.toml, line \d, cannot be used/);
  assert.equal(cli(["mcp"]).status, 1);
});

test("ranks by relevance, in Chinese too, and pages", async (t) => {
  const home = makeHome(t, {
    ...settings("builtin = false"),
    ...Object.assign({}, ...Array.from({ length: 21 }, (_, n) => at(`filler-${n}`, "Handles files for the team."))),
    ...at("invoices", "Reads invoices, also from a PDF."),
    ...at("pdf-forms", "Fills in PDF forms."),
    ...at("weekly", "根据提交记录撰写周报。"),
    ...at("meeting", "整理会议记录。"),
  });
  const { call } = await connect(home);
  const find = async (query) => names(await call("list_skills", { query }));
  assert.deepEqual((await find("filling the pdf")).slice(0, 2), ["pdf-forms", "invoices"]);
  assert.deepEqual(await find("帮我写周报记录"), ["weekly", "meeting"]);
  assert.deepEqual(await find("zebra"), []);
  const pages = [await call("list_skills"), await call("list_skills", { page: 2 })];
  assert.deepEqual(
    pages.map((page) => [page.skills.length, page.total, page.next_page]),
    [
      [20, 25, 2],
      [5, 25, null],
    ],
  );
});

test("reads a skill and its files, and never leaves its folder", async (t) => {
  const home = makeHome(t, {
    "private.txt": "Private.",
    "shop/.agents/skills/a/SKILL.md": `\uFEFF${skill("a").replaceAll("\n", "\r\n")}`,
    "shop/.agents/skills/a/说明 1.md": "你好",
    "shop/.agents/skills/a/out": { link: "../../../../private.txt" },
    "shop/.agents/skills/a/up": { link: "../../../.." },
  });
  const { call, refusal } = await connect(home);
  assert.deepEqual(await call("read_skill", { name: "a" }), {
    name: "a",
    body: "# About a",
    files: ["SKILL.md", "out", "up", "说明 1.md"],
  });
  assert.equal(await call("read_skill_file", { name: "a", path: "./说明 1.md" }), "你好");
  assert.match((await call("read_skill", { name: "write-a-skill" })).body, /^# Write a skill/);
  for (const tool of ["read_skill_file", "run_skill_script"])
    for (const path of ["../../../../private.txt", home.path("private.txt"), "out", "up/private.txt", ""])
      assert.match(await refusal(tool, { name: "a", path }), /not a file inside/);
  assert.match(await refusal("read_skill", { name: "../skills/a" }), /No skill matches/);
  assert.match(await refusal("read_skill", {}), /missing field `name`/);
});

test("a draft is stored only when drafts are on, and no agent can load it", async (t) => {
  const home = makeHome(t, {});
  const { call, refusal, cli } = await connect(home);
  const draft = { name: "idea", description: "Does it.", body: "Steps.", files: [{ path: "a/b.md", content: "B." }] };
  assert.match(await refusal("propose_skill", draft), /not offered/);
  home.write(CONFIG, '[library]\ndrafts = true\nhost_dirs = ["~/.local/share/skillscope"]\n');
  for (const path of ["../x", "/x", "a\\..\\..\\x", "SKILL.md", "inner/skill.md"])
    assert.match(await refusal("propose_skill", { ...draft, files: [{ path, content: "" }] }), /not a free path/);
  assert.match(await refusal("propose_skill", { ...draft, name: "../idea" }), /lower-case letters/);
  assert.match(await refusal("propose_skill", { ...draft, body: "x".repeat(2 ** 20) }), /1 MiB/);
  const { draft: id } = await call("propose_skill", draft);
  assert.deepEqual(readdirSync(home.path(".local/share/skillscope/drafts")), [`${id}.json`]);
  assert.match(await refusal("read_skill", { name: "idea" }), /No skill matches/);
  assert.doesNotMatch(cli(["list"]).stdout, /idea/);
});

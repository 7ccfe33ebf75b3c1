import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, skill } from "../home.mjs";
import { CONFIG, connect, settings } from "../mcp/client.mjs";
import { open, openOnSkill } from "./open.mjs";

const A = "shop/.agents/skills/a";

test("approves a skill's scripts, with a second confirmation for its secret", async (t) => {
  const { window, home } = await openOnSkill(t, {
    ...settings("builtin = false"),
    [`${A}/SKILL.md`]: skill("a", "Does it.", "env:\n  PHRASE: { secret: true }\n"),
    [`${A}/run.sh`]: "echo ran",
  });
  const { call, refusal } = await connect(home);
  const run = { name: "a", path: "run.sh" };
  await window.click("Scripts");
  await window.click("Approve…");
  await window.sees("This is not a sandbox", "dialog");
  await window.click("Approve");
  await window.click("Its scripts may use PHRASE");
  await refusal("run_skill_script", run);
  await window.click("Allow access");
  await window.sees("Revoke");
  assert.equal((await call("run_skill_script", run)).stdout, "ran\n");
  home.write(`${A}/run.sh`, "echo other");
  await window.sees("Approval ended");
});

test("takes a draft through test, review, install and roll back", async (t) => {
  const { window, home } = await open(t, { [`${A}/SKILL.md`]: skill("a", "The old one.") });
  await window.visit("Sources", "Library");
  await window.click("Library settings");
  await window.sees("codex mcp add skillscope --");
  await window.click("Let it propose drafts of skills, which only you can install");
  await window.visit("Sources", "Drafts");
  const { call } = await connect(home);
  const files = [{ path: "hello.sh", content: 'echo "Hello, $1"' }];
  await call("propose_skill", { name: "a", description: "The new one.", body: "See [it](gone.md).", files });
  await window.click("Test it");
  await window.sees("Codex Listed", "[aria-label=Verdicts]");
  await window.sees("There is no gone.md.");
  await window.fill("[name=arguments]", "'big world'\n");
  await window.sees("Hello, big world");
  await window.click("Review it");
  await window.sees("The old one.", ".removed");
  await window.click("Install…");
  await window.click("Install");
  await window.sees("It is installed at .agents/skills/a.");
  assert.equal((await call("read_skill", { name: "a" })).body, "See [it](gone.md).");
  await window.click("Roll back…");
  await window.click("Roll back");
  await window.sees("Rolled back the draft a");
  assert.equal(home.read(`${A}/SKILL.md`), skill("a", "The old one."));
});

test("a draft that the Library would not offer says why", async (t) => {
  const { window, home } = await open(t, { [`${A}/SKILL.md`]: skill("a") });
  await window.visit("Sources", "Library");
  await window.click("Library settings");
  await window.click("Let it propose drafts of skills, which only you can install");
  await window.visit("Sources", "Drafts");
  const { call } = await connect(home);
  await call("propose_skill", { name: "write-a-skill", description: "Another one.", body: "Text." });
  await window.click("Test it");
  await window.click("Review it");
  await window.sees("The Library would not offer it. A built-in skill has the same name");
});

test("a host skill that a built-in shadows can be copied under another name", async (t) => {
  const { window, home } = await open(t, { "team/write-a-skill/SKILL.md": skill("write-a-skill") });
  await window.visit("Sources", "Library");
  await window.click("Library settings");
  await window.fill("[name=host_dirs]", "~/team");
  await window.press("Tab");
  await eventually(() => assert.match(home.read(CONFIG), /^version = 1\n[^]*\[library]\nhost_dirs = \["~\/team"]/));
  await window.sees("Show its skills", "main .main");
  await window.click("Show its skills");
  await window.click("1 shadowed");
  await window.click("write-a-skill");
  await window.sees("A built-in skill has the same name");
  await window.click("Copy and rename");
  await window.click("Duplicate");
  await eventually(() => home.read(".local/share/skillscope/library/custom/write-a-skill-2/SKILL.md"));
});

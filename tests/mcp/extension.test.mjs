// The Skills extension, held to what a host checks.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { makeHome, skill } from "../home.mjs";
import { CONFIG, connect, settings } from "./client.mjs";

const A = "shop/.agents/skills/a";
const FILES = {
  ...settings("builtin = false"),
  [`${A}/SKILL.md`]: `\ufeff${skill("a", "Does it.", "license: MIT\nenv:\n  PHRASE: { secret: true }\n")}`.replaceAll(
    "\n",
    "\r\n",
  ),
  [`${A}/参考 #1.md`]: "It is open sesame.",
  [`${A}/.env`]: "TOKEN=private",
  [`${A}/outside.md`]: { link: "../../../../diary.md" },
  "diary.md": "Private.",
  "shop/.agents/skills/nameless/SKILL.md": "---\ndescription: Has no name.\n---\n",
  "shop/.agents/skills/hidden/SKILL.md": skill("hidden", "Waits.", "disable-model-invocation: true\n"),
  "shop/.agents/skills/odd/SKILL.md": skill("Odd Name"),
};
const list = (client, params) => client.request({ method: "skills/list", params }, ResultSchema);

test("each file has the size and digest of its manifest, and nothing private is served", async (t) => {
  const home = makeHome(t, FILES);
  writeFileSync(home.path(`${A}/logo.png`), Buffer.from([0x89, 0, 0xff]));
  for (const encoding of ["latin1", "utf16le"])
    writeFileSync(home.path(`${A}/${encoding}.txt`), "é open sesame", encoding);
  const { client } = await connect(home, { PHRASE: "open sesame" });
  assert.deepEqual(client.getServerCapabilities().extensions, { "io.modelcontextprotocol/skills": {} });
  const { skills } = await list(client);
  assert.deepEqual(
    skills.map(({ frontmatter }) => frontmatter.name),
    ["a", "nameless"],
  );
  assert.equal(skills[0].frontmatter.license, "MIT");
  const served = {};
  for (const { uri, digest, size } of skills.flatMap(({ resources }) => resources)) {
    const [{ text, blob }] = (await client.readResource({ uri })).contents;
    const bytes = blob ? Buffer.from(blob, "base64") : Buffer.from(text);
    assert.deepEqual([digest, size], [`sha256:${createHash("sha256").update(bytes).digest("hex")}`, bytes.length]);
    served[decodeURIComponent(uri.slice("skill://".length))] = text;
  }
  assert.deepEqual(Object.keys(served), ["a/SKILL.md", "a/logo.png", "a/参考 #1.md", "nameless/SKILL.md"]);
  assert.equal(served["a/SKILL.md"], FILES[`${A}/SKILL.md`]);
  assert.equal(served["a/参考 #1.md"], "It is [secret].");
  assert.match(served["nameless/SKILL.md"], /name: nameless/);

  const get = (uri) => client.request({ method: "skills/get", params: { uri } }, ResultSchema);
  assert.deepEqual((await get(skills[0].uri)).skill, skills[0]);
  await assert.rejects(get("skill://none/SKILL.md"), { code: -32602 });
  for (const path of [".env", "outside.md", "../hidden/SKILL.md"])
    await assert.rejects(client.readResource({ uri: `skill://a/${path}` }), /no file at/);
  assert.ok((await client.listResources()).resources.some(({ uri }) => uri === skills[0].uri));

  home.write(CONFIG, '[library]\nbuiltin = false\ntools = ["read_skill"]\n');
  assert.equal((await list(client)).skills[0].resources.length, 1);
  home.write(CONFIG, '[library]\ntools = ["list_skills"]\n');
  assert.deepEqual((await list(client)).skills, []);
});

test("many skills come in pages, with the built-in ones", async (t) => {
  const many = Array.from({ length: 230 }, (_, n) => [`shop/.agents/skills/s${n}/SKILL.md`, skill(`s${n}`)]);
  const { client } = await connect(makeHome(t, Object.fromEntries(many)));
  const first = await list(client);
  const second = await list(client, { cursor: first.nextCursor });
  assert.equal(new Set([...first.skills, ...second.skills].map(({ uri }) => uri)).size, 232);
  assert.equal(second.nextCursor, undefined);
});

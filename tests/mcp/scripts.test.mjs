import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, renameSync } from "node:fs";
import { test } from "node:test";
import { eventually, makeHome, skill } from "../home.mjs";
import { connect, settings } from "./client.mjs";

const A = "shop/.agents/skills/a";
const RUN = { name: "a", path: "run.sh" };
const SECRET = "correct horse/battery";
const withScript = (script, env = "") => ({ [`${A}/SKILL.md`]: skill("a", "Does it.", env), [`${A}/run.sh`]: script });

async function approved(t, files, env, flags = []) {
  const home = makeHome(t, files);
  const server = await connect(home, env);
  assert.equal(server.cli(["approve", "a", "--yes", ...flags]).status, 0);
  return { home, ...server };
}

/** A process that has ended may still wait for its parent. */
const hasEnded = (pid) => !existsSync(`/proc/${pid}`) || /\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

test("nothing runs until it is approved, and a change or a move ends that", async (t) => {
  const home = makeHome(t, { ...withScript("touch ran; echo out; echo err >&2; exit 3"), [`${A}/.git/x.sh`]: "" });
  const { call, refusal, cli } = await connect(home);
  assert.match(await refusal("run_skill_script", { ...RUN, approved: true }), /Approval is needed.*skillscope approve/);
  const unconfirmed = cli(["approve", "a"]);
  assert.match(unconfirmed.stdout, /run\.sh[^]*no sandbox/);
  assert.deepEqual([unconfirmed.status, cli(["approve", "a", "--yes", "--dry-run"]).status], [1, 0]);
  await refusal("run_skill_script", RUN);
  assert.ok(!existsSync(home.path("shop/ran")));

  cli(["approve", "a", "--yes"]);
  const { exit_code, stdout, stderr, sandbox } = await call("run_skill_script", RUN);
  assert.deepEqual([exit_code, stdout, stderr, sandbox.split(":")[0]], [3, "out\n", "err\n", "none"]);
  assert.match(await refusal("run_skill_script", { ...RUN, path: "SKILL.md" }), /not a script/);
  assert.match(await refusal("run_skill_script", { ...RUN, path: ".git/x.sh" }), /not a file inside/);
  home.write(`${A}/lib/other.txt`, "");
  assert.match(await refusal("run_skill_script", RUN), /the skill has changed/);
  cli(["approve", "a", "--yes"]);
  renameSync(home.path(A), home.path(`${A}2`));
  assert.match(await refusal("run_skill_script", RUN), /Approval is needed/);
  cli(["approve", "a", "--yes"]);
  cli(["approve", "a", "--revoke"]);
  assert.match(await refusal("run_skill_script", RUN), /Approval is needed/);
});

test("an approval that lies in the project counts for nothing", async (t) => {
  const { home } = await approved(t, withScript("true"));
  cpSync(home.path(".local/share"), home.path("shop/data"), { recursive: true });
  const { refusal } = await connect(home, { XDG_DATA_HOME: home.path("shop/data") });
  assert.match(await refusal("run_skill_script", RUN), /Approval is needed/);
});

test("arguments reach the script as they are, under the runner, with a minimal environment", async (t) => {
  const script = "#!/usr/bin/env node\r\nconsole.log(JSON.stringify([process.argv.slice(2), process.env]));\r\n";
  const files = {
    ...withScript("", "env:\n  REGION: { default: eu }\n  ZONE: { default: a }\n"),
    [`${A}/run`]: script,
    ...settings(`runner = "env 'BOXED=yes indeed'"`),
  };
  const { call } = await approved(t, files, { ZONE: "b", OTHER_TOKEN: SECRET });
  const args = ["$(touch x); *", "--", "中 文"];
  const [given, env] = JSON.parse((await call("run_skill_script", { ...RUN, path: "run", args })).stdout);
  assert.deepEqual([given, env.REGION, env.ZONE, env.BOXED], [args, "eu", "b", "yes indeed"]);
  assert.deepEqual(
    Object.keys(env).sort().join(" "),
    "BOXED HOME LANG PATH PYTHONDONTWRITEBYTECODE REGION SKILL_DIR TMPDIR ZONE",
  );
});

test("the time limit, a cancel and the server's end each end a script's children", async (t) => {
  const { home, raw, client } = await approved(t, {
    ...withScript('sleep 600 & echo $! > "$1"; wait'),
    ...settings("time_limit = 1"),
  });
  const childOf = (name) => eventually(() => Number(home.read(`shop/${name}`)) || false);
  const { isError, structuredContent } = await raw("run_skill_script", { ...RUN, args: ["limit"] });
  assert.deepEqual([isError, structuredContent.timed_out, structuredContent.exit_code], [true, true, null]);
  await eventually(async () => hasEnded(await childOf("limit")));

  home.write(".config/skillscope/config.toml", "");
  const stop = new AbortController();
  for (const [name, end] of [
    ["cancel", () => stop.abort()],
    ["close", () => client.close()],
  ]) {
    raw("run_skill_script", { ...RUN, args: [name] }, name === "cancel" ? { signal: stop.signal } : {}).catch(() => {});
    const child = await childOf(name);
    await end();
    await eventually(() => hasEnded(child));
  }
});

test("output is capped, and a secret is masked even where the cap cuts it", async (t) => {
  const script =
    'head -c 65530 /dev/zero | tr "\\0" .; echo "$PHRASE"; head -c 900000 /dev/zero; (echo "$PHRASE"; echo "$PHRASE" | base64) >&2';
  const { call, log } = await approved(
    t,
    withScript(script, "env:\n  PHRASE: { secret: true }\n"),
    { PHRASE: SECRET },
    ["--secret", "PHRASE"],
  );
  const { stdout, stderr, truncated } = await call("run_skill_script", RUN);
  assert.deepEqual([stdout, truncated, log()], [`${".".repeat(65530)}[secret]`, true, ""]);
  assert.match(stderr, /^\[secret]\n\[secret].{0,4}\n$/);
});

test("a secret needs its own confirmation, and a missing value stops the run", async (t) => {
  const home = makeHome(t, withScript("touch ran", "env:\n  SHOP_TOKEN: { required: true }\n"));
  const { refusal, cli } = await connect(home);
  assert.match(cli(["approve", "a", "--yes"]).stderr, /Add --secret SHOP_TOKEN/);
  assert.match(await refusal("run_skill_script", RUN), /Approval is needed/);
  cli(["approve", "a", "--yes", "--secret", "SHOP_TOKEN"]);
  assert.match(await refusal("run_skill_script", RUN), /required variable SHOP_TOKEN has no value/);
  assert.match(cli(["secret", "a", "SHOP_TOKEN"], SECRET).stderr, /keychain cannot be used/);
  home.write(`${A}/SKILL.md`, skill("a", "Does it.", "env:\n  LD_PRELOAD: { default: x.so }\n"));
  cli(["approve", "a", "--yes"]);
  assert.match(await refusal("run_skill_script", RUN), /may not declare the variable LD_PRELOAD/);
  assert.ok(!existsSync(home.path("shop/ran")));
});

// Whose a value in the keychain is, with a real Secret Service.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { environment, makeHome, skill } from "../home.mjs";
import { connect } from "./client.mjs";

const SECRET = "correct horse/battery";
const UNLOCK =
  "printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null; until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null; do sleep 0.1; done; echo; cat";

const wanting = (name) => ({
  [`shop/.agents/skills/${name}/SKILL.md`]: skill(name, "Does it.", "env:\n  PHRASE: { secret: true }\n"),
  [`shop/.agents/skills/${name}/run.sh`]: 'echo "${#PHRASE} $PHRASE"',
});
const busOf = (home) => `unix:abstract=skillscope-${home.top.slice(-6)}`;

/** `before` runs while there is a bus, and no service on it. */
async function startKeychain(home, before) {
  const env = { ...environment(home.top), DBUS_SESSION_BUS_ADDRESS: busOf(home) };
  home.write(
    "bus.xml",
    `<busconfig><listen>${busOf(home)}</listen><policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`,
  );
  const stdio = ["pipe", "pipe", "ignore"];
  const bus = spawn("dbus-daemon", ["--config-file", home.path("bus.xml"), "--print-address"], { env, stdio });
  await once(bus.stdout, "data");
  await before?.();
  const keychain = spawn("sh", ["-c", UNLOCK], { env, stdio });
  await once(keychain.stdout, "data");
  home.closers.push(() => (keychain.stdin.end(), bus.kill(), once(bus, "exit")));
  return env;
}

async function world(t, names, more) {
  const home = makeHome(t, Object.assign({}, ...names.map(wanting)));
  const server = await connect(home, { DBUS_SESSION_BUS_ADDRESS: busOf(home), ...more });
  /** The length of what the skill's script gets. */
  async function gets(name) {
    assert.equal(server.cli(["approve", name, "--yes", "--secret", "PHRASE"]).stderr, "");
    return parseInt((await server.call("run_skill_script", { name, path: "run.sh" })).stdout);
  }
  const cli = (...given) => assert.equal(server.cli(...given).stderr, "");
  return { home, gets, call: server.call, cli };
}

test("a stored value comes before the environment, also from a service that starts late", async (t) => {
  const { home, call, cli, gets } = await world(t, ["a"], { PHRASE: "short" });
  assert.equal(await gets("a"), 5);
  await startKeychain(home, async () => assert.equal(await gets("a"), 5));
  cli(["secret", "a", "PHRASE"], `${SECRET}\r\n`);
  assert.equal((await call("run_skill_script", { name: "a", path: "run.sh" })).stdout, `${SECRET.length} [secret]\n`);
  assert.equal(spawnSync("grep", ["-r", SECRET, home.top]).status, 1);
  cli(["secret", "a", "PHRASE", "--clear"]);
  assert.equal(await gets("a"), 5);
  home.write("shop/.agents/skills/a/log.txt", "It is short.");
  assert.equal(await call("read_skill_file", { name: "a", path: "log.txt" }), "It is [secret].");
});

test("a secret is its skill's alone, follows it, and never passes to one that takes its place", async (t) => {
  const { home, cli, gets } = await world(t, ["a", "b"]);
  await startKeychain(home);
  cli(["secret", "a", "PHRASE"], SECRET);
  assert.deepEqual([await gets("a"), await gets("b")], [SECRET.length, 0]);
  cli(["rename", "a", "c"]);
  assert.equal(await gets("c"), SECRET.length);
  cli(["undo"]);
  assert.equal(await gets("a"), SECRET.length);

  const putInItsPlace = () => cli(["new", "a", "--from", "b", "--scope", "project"]);
  cli(["remove", "a"]);
  putInItsPlace();
  assert.equal(await gets("a"), 0);
  cli(["undo"]);
  cli(["undo"]);
  assert.equal(await gets("a"), SECRET.length);
  cli(["snapshot"]);
  rmSync(home.path("shop/.agents/skills/a"), { recursive: true });
  cli(["restore", "a", "--yes"]);
  assert.equal(await gets("a"), SECRET.length);
  rmSync(home.path("shop/.agents/skills/a"), { recursive: true });
  putInItsPlace();
  assert.equal(await gets("a"), 0);
});

test("an earlier release's secret stays with the skill that it was confirmed for", async (t) => {
  const { home, cli, gets } = await world(t, ["a", "b"]);
  const env = await startKeychain(home);
  const item = ["service", "skillscope", "username", "PHRASE"];
  const isStored = () => spawnSync("secret-tool", ["lookup", ...item], { env }).status === 0;
  assert.equal(spawnSync("secret-tool", ["store", "--label=old", ...item], { env, input: SECRET }).status, 0);
  // That release wrote the same approvals, and no owners.
  await gets("a");
  rmSync(home.path(".local/share/skillscope/variable-owners.json"));

  // The first use is in another project, whose only skill declares the name too.
  for (const [path, text] of Object.entries(wanting("u"))) home.write(path.replace("shop", "blog"), text);
  cli(["secret", "u", "PHRASE", "--project", "../blog"], "its own");
  assert.deepEqual([await gets("b"), await gets("a"), await gets("b")], [0, SECRET.length, 0]);
  cli(["secret", "b", "PHRASE", "--earlier"]);
  assert.equal(await gets("b"), SECRET.length);
  cli(["secret", "a", "PHRASE"], "new");
  assert.deepEqual([await gets("a"), await gets("b"), isStored()], [3, SECRET.length, true]);
  cli(["secret", "b", "PHRASE", "--clear"]);
  assert.deepEqual([await gets("b"), isStored()], [0, false]);
});

test("an earlier release's secret follows a rename that is the first thing done", async (t) => {
  const { home, cli, gets } = await world(t, ["a", "b"]);
  const env = await startKeychain(home);
  spawnSync("secret-tool", ["store", "--label=old", "service", "skillscope", "username", "PHRASE"], {
    env,
    input: SECRET,
  });
  await gets("a");
  rmSync(home.path(".local/share/skillscope/variable-owners.json"));
  cli(["rename", "a", "c"]);
  assert.deepEqual([await gets("c"), await gets("b")], [SECRET.length, 0]);
});

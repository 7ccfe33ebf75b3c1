import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { environment, makeHome, program, skill } from "../home.mjs";
import { open, TRUSTED } from "./open.mjs";

test("skillscope open shows its project in the window that is already there", async (t) => {
  const scratch = makeHome(t, {});
  // A bus that starts no services.
  const policy =
    '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>';
  scratch.write("bus.xml", `<busconfig><listen>unix:tmpdir=/tmp</listen>${policy}</busconfig>`);
  const bus = spawn("dbus-daemon", ["--config-file", scratch.path("bus.xml"), "--print-address"], {
    env: environment(scratch.top),
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => bus.kill());
  const DBUS_SESSION_BUS_ADDRESS = String(await once(bus.stdout, "data")).trim();
  const { window, home } = await open(t, { ...TRUSTED, "other/.pi/skills/c/SKILL.md": skill("c") }, ["shop"], {
    DBUS_SESSION_BUS_ADDRESS,
  });
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = { ...environment(home.top), DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS };
  assert.equal(spawnSync(program("skillscope"), ["open", "other"], { cwd: home.top, env }).status, 0);
  await window.lists(["c"]);
});

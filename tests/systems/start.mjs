// node start.mjs SKILLSCOPE-DESKTOP
// Starts the real window on a scratch home, and waits until its web view has asked the core and had an answer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const PATIENCE_MS = 120_000;
const ANSWERED = "the web view has had its first answer";

const home = mkdtempSync(join(tmpdir(), "home-"));
// Windows looks these up in the home, and does not make them.
for (const folder of ["Local", "Roaming"]) mkdirSync(join(home, "AppData", folder), { recursive: true });
const inherited = Object.entries(process.env).filter(([name]) => !/^(XDG_\w+_HOME|TERM)$/.test(name));
const env = {
  ...Object.fromEntries(inherited),
  HOME: home,
  USERPROFILE: home,
  TMPDIR: home,
  WEBVIEW2_USER_DATA_FOLDER: join(home, "web view"),
  DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "no-bus")}`,
};
const window = spawn(resolve(process.argv[2]), ["--demo", "--verbose"], { env, stdio: ["ignore", "inherit", "pipe"] });
const ended = once(window, "exit");
const log = createInterface({ input: window.stderr });
const timer = setTimeout(() => log.close(), PATIENCE_MS);

let answered = false;
for await (const line of log) {
  console.log(line);
  answered = line.includes(ANSWERED);
  if (answered) break;
}
clearTimeout(timer);
window.kill("SIGKILL");
await ended;
window.stderr.destroy();
// The web view's own processes end a moment later.
rmSync(home, { recursive: true, force: true, maxRetries: 20, retryDelay: 200 });
console.log(answered ? "The window started." : "The window did not start.");
process.exitCode = answered ? 0 : 1;

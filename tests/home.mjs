// A scratch home for one test, with a project at `shop`.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 20_000);

export const program = (name) =>
  join(process.env.SKILLSCOPE_PROGRAMS ?? fileURLToPath(new URL("../target/debug", import.meta.url)), name);

export const skill = (name, description = `Does ${name}.`, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n# About ${name}\n`;

/** All that a program gets of the machine. Without a bus of its own it would find the user's, and their keychain. */
export const environment = (home) => ({
  PATH: process.env.PATH,
  HOME: home,
  TMPDIR: home,
  LANG: "C.UTF-8",
  DBUS_SESSION_BUS_ADDRESS: `unix:path=${encodeURI(join(home, "no-bus"))}`,
});

/** `files` maps each path to its text, or to `{ link }`. */
export function makeHome(test, files) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "my home ")));
  const home = {
    top,
    /** What must end before the home goes. */
    closers: [],
    path: (path) => join(top, path),
    read: (path) => readFileSync(join(top, path), "utf8"),
    write(path, content) {
      mkdirSync(dirname(join(top, path)), { recursive: true });
      if (typeof content === "object") symlinkSync(content.link, join(top, path));
      else writeFileSync(join(top, path), content);
    },
  };
  for (const [path, content] of Object.entries({ "shop/.git/HEAD": "", ...files })) home.write(path, content);
  test.after(async () => {
    await Promise.all(home.closers.map((close) => close()));
    rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  });
  return home;
}

/** Calls `attempt` until it neither throws nor returns something false. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(40)) {
    try {
      const result = await attempt();
      if (result !== false && result !== null) return result;
      throw new Error(`never came true: ${attempt}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

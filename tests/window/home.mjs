// A scratch home with the window open on it, for one test.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { launch } from "./driver.mjs";

export const skill = (name, description = `Does ${name}.`, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n# About ${name}\n`;
export const TRUSTED = { ".pi/agent/settings.json": '{ "defaultProjectTrust": "always" }\n' };

/** `files` maps each path to its text, or to `{ link }`. The project is `shop`. */
export async function open(test, files, args = ["shop"]) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "my home ")));
  const home = {
    path: (path) => join(top, path),
    read: (path) => readFileSync(join(top, path), "utf8"),
    write(path, content) {
      mkdirSync(dirname(join(top, path)), { recursive: true });
      if (typeof content === "object") symlinkSync(content.link, join(top, path));
      else writeFileSync(join(top, path), content);
    },
  };
  for (const [path, content] of Object.entries({ "shop/.git/HEAD": "", ...files })) home.write(path, content);
  const windows = [];
  test.after(async () => {
    await Promise.all(windows.map((window) => window.kill()));
    rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  });
  async function start(args) {
    windows.push(await launch(top, args));
    await windows.at(-1).sees("As seen by");
    return windows.at(-1);
  }
  return { home, window: await start(args), restart: async () => (await windows.at(-1).kill(), start([])) };
}

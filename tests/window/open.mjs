// A scratch home with the window open on it, for one test.
import { makeHome } from "../home.mjs";
import { launch } from "./driver.mjs";

export const TRUSTED = { ".pi/agent/settings.json": '{ "defaultProjectTrust": "always" }\n' };

/** The window opens on the overview. This goes on to the first skill. */
export async function openOnSkill(...given) {
  const opened = await open(...given);
  await opened.window.clickOn("[aria-level='2']");
  return opened;
}

export const open = (test, files, ...rest) => openOn(makeHome(test, files), ...rest);

/** For a home that has had a life before the window opens. */
export async function openOn(home, args = ["shop"], env = {}) {
  let window;
  home.closers.push(() => window?.kill());
  async function start(args) {
    window = await launch(home.top, args, { env });
    await window.find("nav");
    return window;
  }
  return { home, window: await start(args), restart: async () => (await window.kill(), start([])) };
}

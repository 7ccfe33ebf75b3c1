// `gemini skills list`, and the system prompt of a headless turn. Gemini takes its privacy
// switches only from settings, so they are added to the scratch home's settings.json.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { firstRequest, installed, output, versionOf, xmlListing } from "../sandbox.mjs";

export const version = versionOf("@google/gemini-cli");

const GEMINI = [process.execPath, installed("@google/gemini-cli/bundle/gemini.js")];
const ENV = { GEMINI_CLI_NO_RELAUNCH: "true", GEMINI_API_KEY: "placeholder" };
export const program = { words: GEMINI, env: ENV };
export const QUIET = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  security: { auth: { selectedType: "gemini-api-key" } },
};
const ROW = /^(.*) \[(Enabled|Disabled)\]( \[Built-in\])?\n {2}Description: ([^]*?)\n {2}Location: {4}(.*)$/gm;

export async function ask(place) {
  const file = join(place.env.GEMINI_CLI_HOME ?? place.home, ".gemini", "settings.json");
  const settings = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...settings, ...QUIET, security: { ...settings.security, ...QUIET.security } }));
  const rows = [...(await output(place, [...GEMINI, "skills", "list", "--all"], ENV)).matchAll(ROW)];
  const texts = await firstRequest(place, (url) => [
    [...GEMINI, "-m", "gemini-2.5-pro", "-p", "hello"],
    { ...ENV, GOOGLE_GEMINI_BASE_URL: url },
  ]);
  // In an untrusted folder a headless turn is refused, and only the list is known.
  const { listing, names } = texts ? xmlListing(texts) : {};
  const skills = rows
    .filter(([, , state, builtIn]) => state === "Enabled" && !builtIn)
    .map(([, name, , , description, path]) => ({
      name,
      status: !names || names.includes(name) ? "listed" : "hidden",
      path,
      description,
    }));
  return { skills, listing };
}

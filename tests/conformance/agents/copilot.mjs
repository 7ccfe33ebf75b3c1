// `copilot skill list`, and the first request of a headless turn in its offline, own-model mode.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { firstRequest, installed, output, versionOf, xmlListing } from "../sandbox.mjs";

export const version = versionOf("@github/copilot");

const COPILOT = installed("@github/copilot-linux-x64/copilot");
// One cache for all runs: the binary unpacks 235 MB on its first start.
const ENV = { COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false", XDG_CACHE_HOME: installed(".cache") };
export const program = { words: [COPILOT], env: ENV };

/** For a legacy command it reports only the folder, which does not tell the file. */
const fileOf = (path) => (statSync(path).isDirectory() ? [join(path, "SKILL.md")].find(existsSync) : path);

export async function ask(place) {
  const found = JSON.parse(await output(place, [COPILOT, "skill", "list", "--json"], ENV));
  const { listing, names } = xmlListing(
    await firstRequest(place, (url) => [
      [COPILOT, "-p", "hello"],
      { ...ENV, COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "gpt-4.1" },
    ]),
  );
  // Past its budget the listing ends with one line of bare names.
  names.push(...(listing.match(/^Additional skills[^:]*: (.*)$/m)?.[1].split(", ") ?? []));
  const skills = found
    .filter((s) => s.enabled && s.source !== "builtin")
    .map(({ name, path, description }) => ({
      name,
      status: names.includes(name) ? "listed" : "hidden",
      path: fileOf(path),
      description,
    }));
  return { skills, listing };
}

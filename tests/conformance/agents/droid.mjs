// The listing in Droid's first request. It has no paths, and tells nothing of hidden skills.
// Droid takes a model only from settings, so one is added to the scratch home's.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { firstRequest, installed, versionOf } from "../sandbox.mjs";

export const version = versionOf("@factory/cli-linux-x64");

const COMMAND = [installed("@factory/cli-linux-x64/bin/droid"), "exec", "-m", "custom:m-0", "hello"];
const MODEL = { model: "m", displayName: "m", apiKey: "placeholder", provider: "generic-chat-completion-api" };
/** The bundled skills come last, and this is the first of them. */
const BUNDLED = /^agent-browser: [^]*/m;

export async function ask(place) {
  const file = join(place.env.FACTORY_HOME_OVERRIDE ?? place.home, ".factory", "settings.json");
  const settings = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  mkdirSync(dirname(file), { recursive: true });
  const texts = await firstRequest(place, (url) => {
    writeFileSync(file, JSON.stringify({ ...settings, customModels: [{ ...MODEL, baseUrl: `${url}/v1` }] }));
    return [COMMAND, {}];
  });
  const listing = texts.map((text) => text.match(/^Available skills \(.*\n([^]*)/m)?.[1]).find(Boolean) ?? "";
  // Past its budget, a line is a name alone.
  const lines = listing.replace(BUNDLED, "").matchAll(/^([a-z0-9-]+)(?:: (.*))?$/gm);
  const skills = [...lines].map(([, name, description]) => ({ name, status: "listed", description }));
  return { skills, listing };
}

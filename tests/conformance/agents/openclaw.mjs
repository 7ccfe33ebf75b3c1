// `openclaw skills list`, which says of each skill whether the model is told of it. It has no paths.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { firstRequest, installed, output, versionOf, xmlListing } from "../sandbox.mjs";

export const version = versionOf("openclaw");

const OPENCLAW = [installed("node-24/bin/node"), installed("openclaw/openclaw.mjs")];
const ENV = { OPENCLAW_NO_RESPAWN: "1" };
const OWN_SOURCES = ["openclaw-bundled", "openclaw-custodian"];
/** Those of its own plugins, which it files with the folders that a user adds. */
const OF_ITS_PLUGINS = ["browser-automation", "canvas"];

export async function ask(place) {
  const skills = JSON.parse(await output(place, [...OPENCLAW, "skills", "list", "--json"], ENV))
    .skills.filter(
      ({ eligible, source, name }) => eligible && !OWN_SOURCES.includes(source) && !OF_ITS_PLUGINS.includes(name),
    )
    .map(({ name, description, modelVisible }) => ({ name, status: modelVisible ? "listed" : "hidden", description }));
  return { skills };
}

/** The list knows nothing of the prompt's budget, so this takes a turn. A model is added to the scratch home's settings. */
export async function listingOf(place) {
  const file = join(place.env.OPENCLAW_STATE_DIR ?? join(place.home, ".openclaw"), "openclaw.json");
  const settings = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  mkdirSync(dirname(file), { recursive: true });
  const texts = await firstRequest(place, (url) => {
    const own = settings.models?.providers?.standin;
    const standin = {
      models: [{ id: "m", name: "m" }],
      ...own,
      baseUrl: `${url}/v1`,
      apiKey: "placeholder",
      api: "openai-completions",
    };
    writeFileSync(file, JSON.stringify({ ...settings, models: { providers: { standin } } }));
    return [[...OPENCLAW, "agent", "--local", "--agent", "main", "--model", "standin/m", "--message", "hello"], ENV];
  });
  return xmlListing(texts).listing;
}

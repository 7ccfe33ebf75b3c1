// `opencode debug skill`, and the system prompt of a headless turn. Which copy of a name wins is a race.
import { firstRequest, installed, output, versionOf, xmlListing } from "../sandbox.mjs";

export const version = versionOf("opencode-ai");

const OPENCODE = installed("opencode-linux-x64/bin/opencode");
const ENV = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_PURE: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  npm_config_offline: "true",
};
export const program = { words: [OPENCODE], env: ENV };
const config = (url, own = "{}") =>
  JSON.stringify({
    ...JSON.parse(own),
    share: "disabled",
    snapshot: false,
    enabled_providers: ["standin"],
    provider: { standin: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models: { m: {} } } },
  });

export async function ask(place) {
  const found = JSON.parse(await output(place, [OPENCODE, "debug", "skill"], ENV));
  const { OPENCODE_CONFIG_CONTENT: own, ...env } = place.env;
  const { listing, names } = xmlListing(
    await firstRequest({ ...place, env }, (url) => [
      [OPENCODE, "run", "--title", "t", "-m", "standin/m", "hello"],
      { ...ENV, OPENCODE_CONFIG_CONTENT: config(url, own) },
    ]),
  );
  const skills = found
    .filter((s) => s.location !== "<built-in>")
    .map(({ name, location, description }) => ({
      name,
      status: names.includes(name) ? "listed" : "hidden",
      path: location,
      description,
    }));
  return { skills, listing };
}

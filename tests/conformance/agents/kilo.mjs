// `kilo debug skill`, and the system prompt of a headless turn.
import { readdirSync } from "node:fs";
import { firstRequest, installed, output, versionOf, xmlListing } from "../sandbox.mjs";

export const version = versionOf("@kilocode/cli-linux-x64");

const KILO = installed("@kilocode/cli-linux-x64/bin/kilo");
const ENV = {
  KILO_DISABLE_AUTOUPDATE: "1",
  KILO_DISABLE_MODELS_FETCH: "1",
  KILO_PURE: "1",
  KILO_DISABLE_DEFAULT_PLUGINS: "1",
  KILO_DISABLE_LSP_DOWNLOAD: "1",
  KILO_NO_DAEMON: "1",
  KILO_DISABLE_CODEBASE_INDEXING: "1",
  KILO_DISABLE_SESSION_INGEST: "1",
  KILO_TELEMETRY_LEVEL: "off",
  npm_config_offline: "true",
};
const config = (url, own = "{}") =>
  JSON.stringify({
    ...JSON.parse(own),
    share: "disabled",
    snapshot: false,
    enabled_providers: ["standin"],
    provider: { standin: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models: { m: {} } } },
  });

/** A turn is slow, and only a setting can keep a described skill out of it. */
const mayHaveSettings = ({ root, env }) =>
  !root || Object.keys(env).length > 0 || readdirSync(root, { recursive: true }).some((name) => /\.jsonc?$/.test(name));

async function turn(place) {
  const { KILO_CONFIG_CONTENT: own, ...env } = place.env;
  const command = [KILO, "run", "--title", "t", "-m", "standin/m", "hello"];
  const launch = (url) => [command, { ...ENV, KILO_CONFIG_CONTENT: config(url, own) }];
  return xmlListing(await firstRequest({ ...place, env }, launch));
}

export async function ask(place) {
  const { listing, names } = mayHaveSettings(place) ? await turn(place) : {};
  const skills = JSON.parse(await output(place, [KILO, "debug", "skill"], ENV))
    .filter(({ location }) => location !== "builtin")
    .map(({ name, location, description }) => ({
      name,
      status: (names ? names.includes(name) : description !== undefined) ? "listed" : "hidden",
      path: location,
      description,
    }));
  return { skills, listing };
}

// The skills that OpenCode 2's server has, and the system prompt of a turn. A skill's name here is its id.
import { setTimeout } from "node:timers/promises";
import { firstRequest, installed, latest, versionOf } from "../sandbox.mjs";

export const version = versionOf("@opencode/cli-linux-x64");

const OPENCODE = installed("@opencode/cli-linux-x64/bin/opencode");
const ENV = { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" };
export const program = { words: [OPENCODE], env: ENV };

const PASSWORD = "placeholder";
const config = (url, own = "{}") =>
  JSON.stringify({
    ...JSON.parse(own),
    snapshot: false,
    provider: {
      standin: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "placeholder" },
        models: { m: {} },
      },
    },
  });

/** Calls the server that has just been started. */
async function client(server) {
  const { url } = await server.receive((message) => message.url);
  const headers = { authorization: `Basic ${btoa(`opencode:${PASSWORD}`)}`, "content-type": "application/json" };
  return async (path, body) => {
    const reply = await fetch(`${url}/api/${path}`, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
    return (await reply.json()).data;
  };
}

export async function ask(place) {
  const { OPENCODE_CONFIG_CONTENT: own, ...env } = place.env;
  let found;
  const texts = await firstRequest(
    { ...place, env },
    (url) => [
      [OPENCODE, "serve", "--stdio", "--port", "0"],
      { ...ENV, OPENCODE_PASSWORD: PASSWORD, OPENCODE_CONFIG_CONTENT: config(url, own) },
    ],
    async (server) => {
      const call = await client(server);
      const earlier = latest.request;
      const { id } = await call("session", { title: "t", model: { providerID: "standin", id: "m" } });
      await call(`session/${id}/prompt`, { text: "hello" });
      // The list is empty or partial until the server is ready to ask the model.
      do {
        await setTimeout(100);
        await call(`session/${id}`);
      } while (latest.request === earlier);
      found = await call("skill");
    },
  );
  const listing =
    texts.map((text) => text.match(/<available_skills>\n[^]*<\/available_skills>/)?.[0]).find(Boolean) ?? "";
  const skills = found
    .filter(({ path }) => !path.startsWith("/builtin/"))
    .map(({ id, path, description }) => ({
      name: id,
      status: listing.includes(`<skill>\n    <id>${id}</id>\n`) ? "listed" : "hidden",
      path: place.root && path.startsWith("/etc/") ? place.root + path : path,
      description,
    }));
  return { skills, listing };
}

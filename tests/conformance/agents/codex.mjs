// Codex's `skills/list` reply and the skill listing of its first request.
import { realpathSync } from "node:fs";
import { firstRequest, installed, versionOf } from "../sandbox.mjs";

export const version = versionOf("@openai/codex");

export const program = { words: [process.execPath, installed("@openai/codex/bin/codex.js")], env: {} };

export const against = (url) => [
  ...program.words,
  ...[
    'model_provider="stand-in"',
    `model_providers.stand-in={name="stand-in",base_url="${url}/v1",wire_api="responses"}`,
    `chatgpt_base_url="${url}/"`,
    "analytics.enabled=false",
    "feedback.enabled=false",
    "check_for_update_on_startup=false",
  ].flatMap((setting) => ["-c", setting]),
];

export async function ask(place) {
  let found;
  const texts = await firstRequest(
    place,
    (url) => [[...against(url), "app-server"], {}],
    async (agent) => {
      const call = async (method, params) => {
        agent.send({ id: method, method, params });
        const { result, error } = await agent.receive((m) => m.id === method);
        if (error) throw new Error(`${method}: ${error.message}`);
        return result;
      };
      await call("initialize", { clientInfo: { name: "conformance", version: "0" } });
      agent.send({ method: "initialized" });
      [found] = (await call("skills/list", { cwds: [place.cwd], forceReload: true })).data;
      const { thread } = await call("thread/start", { cwd: place.cwd, ephemeral: true });
      await call("turn/start", { threadId: thread.id, input: [{ type: "text", text: "hello" }] });
    },
  );
  const listing =
    texts.map((text) => text.match(/<skills_instructions>[^]*<\/skills_instructions>/)?.[0]).find(Boolean) ?? "";
  const roots = Object.fromEntries(
    [...listing.matchAll(/^- `(\w+)` = `(.*)`$/gm)].map(([, alias, path]) => [alias, path]),
  );
  const listed = [...listing.matchAll(/\(file: (.*)\)$/gm)].map(([, path]) =>
    realpathSync(path.replace(/^\w+(?=\/)/, (alias) => roots[alias])),
  );
  const skills = found.skills
    .filter((s) => s.enabled && s.scope !== "system")
    .map(({ name, path, description }) => ({
      name,
      status: listed.includes(path) ? "listed" : "hidden",
      path,
      description,
    }));
  return { skills, listing };
}

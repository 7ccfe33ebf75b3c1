// The listing in Kimi Code's first request, which tells nothing of hidden skills.
import { firstRequest, installed, versionOf } from "../sandbox.mjs";

export const version = versionOf("@moonshot-ai/kimi-code");

const COMMAND = [process.execPath, installed("@moonshot-ai/kimi-code/dist/main.mjs"), "-p", "hello"];
const ENV = { KIMI_MODEL_NAME: "m", KIMI_MODEL_API_KEY: "placeholder", KIMI_MODEL_PROVIDER_TYPE: "openai" };
const ENTRY = /^- (.+?): ([^]*?)(?:\n {2}When to use: [^]*?)?\n {2}Path: (.*)$/gm;

export async function ask(place) {
  const texts = await firstRequest(place, (url) => [COMMAND, { ...ENV, KIMI_MODEL_BASE_URL: `${url}/v1` }]);
  const listing =
    texts.map((text) => text.match(/Current available skills:\n([^]*\n {2}Path: .*)/)?.[1]).find(Boolean) ?? "";
  const skills = [...listing.matchAll(ENTRY)]
    .filter(([, , , path]) => !path.startsWith("builtin:"))
    .map(([, name, description, path]) => ({ name, status: "listed", path, description }));
  return { skills, listing };
}

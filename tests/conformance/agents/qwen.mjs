// The listing in Qwen Code's first request. It has no paths, and tells nothing of hidden skills.
import { firstRequest, installed, unescapeXml, versionOf } from "../sandbox.mjs";

export const version = versionOf("@qwen-code/qwen-code");

const COMMAND = [process.execPath, installed("@qwen-code/qwen-code/cli.js"), "--auth-type", "openai", "hello"];
const ENV = { OPENAI_API_KEY: "placeholder", OPENAI_MODEL: "m", QWEN_CODE_NO_RELAUNCH: "true" };
const ENTRY = /<name>\n(.*)\n<\/name>\n<description>\n([^]*?) \((\w+)\)\n<\/description>/g;

export async function ask(place) {
  const texts = await firstRequest(place, (url) => [COMMAND, { ...ENV, OPENAI_BASE_URL: `${url}/v1` }]);
  const listing =
    texts.map((text) => text.match(/<available_skills>\n<skill>[^]*<\/available_skills>/)?.[0]).find(Boolean) ?? "";
  const skills = [...listing.matchAll(ENTRY)]
    .filter(([, , , level]) => level !== "bundled")
    .map(([, name, description]) => ({
      name: unescapeXml(name),
      status: "listed",
      description: unescapeXml(description),
    }));
  return { skills, listing };
}

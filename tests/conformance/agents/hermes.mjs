// The listing in Hermes Agent's first request. It has no paths, and tells nothing of skills that it leaves out.
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { firstRequest } from "../sandbox.mjs";

const inVenv = (path) => fileURLToPath(new URL(`../.venv/${path}`, import.meta.url));
const [python] = readdirSync(inVenv("lib"));

export const version = readdirSync(inVenv(`lib/${python}/site-packages`))
  .map((name) => name.match(/^hermes_agent-(.*)\.dist-info$/)?.[1])
  .find(Boolean);

const COMMAND = [inVenv("bin/hermes"), "chat", "--provider", "custom", "--model", "m", "--quiet", "--query", "hello"];

export async function ask(place) {
  const texts = await firstRequest(place, (url) => [
    COMMAND,
    { CUSTOM_BASE_URL: `${url}/v1`, OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "placeholder" },
  ]);
  const listing = texts.map((text) => text.match(/<available_skills>\n([^]*)<\/available_skills>/)?.[1]).find(Boolean);
  // A description may have several lines, and runs on to the next entry or category.
  const entries = (listing ?? "").matchAll(/^ {4}- (.*?)(?:: ([^]*?))?\n(?= {4}- | {2}\S[^\n]*:|$(?![^]))/gm);
  const skills = [...entries].map(([, name, description = ""]) => ({ name, status: "listed", description }));
  return { skills, listing };
}

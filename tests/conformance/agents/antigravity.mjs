// The listing in the first request of Antigravity's SDK. It tells nothing of hidden skills.
// The SDK finds no folders by itself, so the cases show how Antigravity reads a root, and not which roots it has.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { firstRequest } from "../sandbox.mjs";

const inVenv = (path) => fileURLToPath(new URL(`../.venv/${path}`, import.meta.url));
const [python] = readdirSync(inVenv("lib"));

export const version = readdirSync(inVenv(`lib/${python}/site-packages`))
  .map((name) => name.match(/^google_antigravity-(.*)\.dist-info$/)?.[1])
  .find(Boolean);

const TURN = `
import asyncio, os, sys
from google.antigravity import Agent, LocalOpenAIAgentConfig

async def main(url, *paths):
    config = LocalOpenAIAgentConfig(model="m", base_url=url, workspaces=[os.getcwd()], skills_paths=list(paths))
    async with Agent(config) as agent:
        await (await agent.chat("hello")).text()

asyncio.run(main(*sys.argv[1:]))
`;
// A description may have several lines, and runs on to the next entry or the end of the list.
const ENTRY = /^- (.*?) \((\/.*?)\): ?([^]*?)\n(?=- .* \(\/.*\):|\n*<\/skills>|\n+The following)/gm;

export async function ask(place) {
  const paths = [join(place.cwd, ".agents"), join(place.home, ".gemini/config")]
    .flatMap((folder) => [join(folder, "skills"), join(folder, "skills.json")])
    .filter(existsSync);
  const texts = await firstRequest(place, (url) => [[inVenv("bin/python"), "-c", TURN, `${url}/v1`, ...paths], {}]);
  if (!texts) throw new Error("Antigravity made no request");
  const listing = texts.map((text) => text.match(/<skills>\n[^]*<\/skills>/)?.[0]).find(Boolean) ?? "";
  const skills = [...listing.matchAll(ENTRY)].map(([, name, path, description]) => ({
    name,
    status: "listed",
    path,
    description,
  }));
  const [told, leftOut] = listing.split(/\n\nThe following items were excluded[^:]*: (.*)/);
  skills.push(...(leftOut?.split(", ") ?? []).map((name) => ({ name, status: "hidden" })));
  return { skills, listing: told };
}

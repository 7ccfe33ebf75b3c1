// `cline config skills`, and the names in the description of the tool that loads skills.
import { firstRequest, installed, output, versionOf } from "../sandbox.mjs";

export const version = versionOf("@cline/cli-linux-x64");

const CLINE = installed("@cline/cli-linux-x64/bin/cline");
const ENV = { CLINE_SESSION_BACKEND_MODE: "local" };
const TURN = '"$0" auth -p openai-compatible -k placeholder -m m -b "$1" && exec "$0" --auto-approve false "say hello"';

export async function ask(place) {
  const found = JSON.parse(await output(place, [CLINE, "config", "skills", "--json"], ENV));
  const texts = await firstRequest(place, (url) => [["sh", "-c", TURN, CLINE, `${url}/v1`], ENV]);
  const listing = texts.map((text) => text.match(/Available skills: (.*)\.$/)?.[1]).find(Boolean) ?? "";
  const skills = found
    .filter(({ disabled }) => !disabled)
    .map(({ name, path, description }) => ({
      name,
      status: listing.split(", ").includes(name) ? "listed" : "hidden",
      path,
      description,
    }));
  // Its list leaves out the skills of plugins in the Agent Plugins format.
  const unnamed = listing
    .split(", ")
    .filter((name) => name.includes(":") && !found.some((skill) => skill.name === name));
  return { skills: [...skills, ...unnamed.map((name) => ({ name, status: "listed" }))], listing };
}

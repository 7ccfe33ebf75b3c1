// `amp skill list`. Amp's prompt is put together on its servers, so all that it loads counts as listed.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installed, output, versionOf } from "../sandbox.mjs";

export const version = versionOf("@ampcode/cli-linux-x64");

const COMMAND = [installed("@ampcode/cli-linux-x64/amp"), "skill", "list", "--json"];
const ENV = { AMP_URL: "http://127.0.0.1:9", AMP_API_KEY: "placeholder", AMP_SKIP_UPDATE_CHECK: "1" };

export async function ask(place) {
  const skills = JSON.parse(await output(place, COMMAND, ENV))
    .skills.filter(({ baseDir }) => baseDir.startsWith("file:"))
    .map(({ name, description, baseDir }) => ({
      name: String(name),
      status: "listed",
      path: skillFileIn(fileURLToPath(baseDir)),
      description: String(description),
    }));
  return { skills };
}

/** Its list stands in for the listing that cannot be seen. */
export const listingOf = (_, skills) => skills.map(({ name, description }) => `${name}: ${description}\n`).join("");

const skillFileIn = (folder) =>
  join(
    folder,
    readdirSync(folder).find((name) => name.toLowerCase() === "skill.md"),
  );

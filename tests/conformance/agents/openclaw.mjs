// `openclaw skills list`, which says of each skill whether the model is told of it. It has no paths.
import { installed, output, versionOf } from "../sandbox.mjs";

export const version = versionOf("openclaw");

const COMMAND = [installed("node-24/bin/node"), installed("openclaw/openclaw.mjs"), "skills", "list", "--json"];
const OWN_SOURCES = ["openclaw-bundled", "openclaw-custodian"];
/** Those of its own plugins, which it files with the folders that a user adds. */
const OF_ITS_PLUGINS = ["browser-automation", "canvas"];

export async function ask(place) {
  const skills = JSON.parse(await output(place, COMMAND, { OPENCLAW_NO_RESPAWN: "1" }))
    .skills.filter(
      ({ eligible, source, name }) => eligible && !OWN_SOURCES.includes(source) && !OF_ITS_PLUGINS.includes(name),
    )
    .map(({ name, description, modelVisible }) => ({ name, status: modelVisible ? "listed" : "hidden", description }));
  return { skills };
}

// Claude Code's command list and the skill listing of its first request. It reports no paths,
// so copies of one name are told apart by their descriptions.
import { firstRequest, installed, unescapeXml, versionOf } from "../sandbox.mjs";

export const version = versionOf("@anthropic-ai/claude-code");

const CLAUDE = installed("@anthropic-ai/claude-code-linux-x64/claude");
const COMMAND = [
  CLAUDE,
  "-p",
  "--input-format",
  "stream-json",
  "--output-format",
  "stream-json",
  "--verbose",
  "--no-session-persistence",
];
const QUIET = {
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_AUTOUPDATER: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};
export const program = { words: [CLAUDE], env: QUIET };
const MODEL_ONLY_BUNDLED = ["keybindings-help"];
const opening = (text) => text.replace(/\s+/g, " ").trim().slice(0, 60);

export async function ask(place) {
  let commands, slashNames;
  const texts = await firstRequest(
    place,
    (url) => [COMMAND, { ...QUIET, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "placeholder" }],
    async (agent) => {
      agent.send({ type: "control_request", request_id: "1", request: { subtype: "initialize" } });
      ({ commands } = (await agent.receive((m) => m.type === "control_response")).response.response);
      agent.send({ type: "user", message: { role: "user", content: "hello" } });
      slashNames = (await agent.receive((m) => m.subtype === "init")).slash_commands;
    },
  );
  const listing =
    texts
      .map((text) => text.match(/Skill tool:\n\n(- [^]*?)(?:\n<\/system-reminder>|\n\nToday's date|$)/)?.[1])
      .find(Boolean) ?? "";
  const bundled = new Set([...MODEL_ONLY_BUNDLED, ...commands.filter((c) => c.builtin).map((c) => c.name)]);
  const skills = [...listing.matchAll(/^- (.+?)(?: \([^()\s]*\))?(?:: (.*))?$/gm)]
    .map(([, name, description]) => ({ name, status: "listed", description: description && unescapeXml(description) }))
    .filter(({ name }) => !bundled.has(name));
  // A command goes by its frontmatter's name, while the list of slash commands has its folder's.
  // A folder may have the name of a built-in command's alias, such as `review`.
  const known = new Set(commands.flatMap((c) => [c.name, ...(c.builtin ? [] : (c.aliases ?? []))]));
  const folders = slashNames.filter((name) => !known.has(name));
  for (const command of commands.filter((c) => !c.builtin)) {
    const own = [command.name, ...(command.aliases ?? [])].find((n) => slashNames.includes(n));
    const name = own ?? (/\s/.test(command.name) ? undefined : folders.shift()) ?? command.name;
    const described = command.description.slice(0, -command.descriptionEnding?.length || undefined);
    const description = unescapeXml(described.replace(`(${name.split(":")[0]}) `, ""));
    const sameCopy = (s) =>
      s.name === name &&
      (!s.description || name.includes(":") || opening(s.description).startsWith(opening(description)));
    if (!skills.some(sameCopy)) skills.push({ name, status: "hidden", description });
  }
  return { skills, listing };
}

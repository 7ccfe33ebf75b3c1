// `skillscope mcp` on a scratch home, driven by the official TypeScript client.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { environment, program } from "../home.mjs";

export const CONFIG = ".config/skillscope/config.toml";
export const settings = (text) => ({ [CONFIG]: `version = 1\n[library]\n${text}\n` });

export async function connect(home, more = {}) {
  const [command, cwd, env] = [program("skillscope"), home.path("shop"), { ...environment(home.top), ...more }];
  const client = new Client({ name: "test", version: "0" });
  const transport = new StdioClientTransport({ command, args: ["mcp"], cwd, env, stderr: "pipe" });
  let log = "";
  transport.stderr.on("data", (text) => (log += text));
  home.closers.push(() => client.close());
  await client.connect(transport);
  const raw = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);
  return {
    client,
    raw,
    log: () => log,
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name, args) {
      const { isError, content, structuredContent } = await raw(name, args);
      assert.ok(!isError, content[0].text);
      return structuredContent ?? content[0].text;
    },
    async refusal(name, args) {
      const { isError, content } = await raw(name, args);
      assert.ok(isError, `${JSON.stringify(args)} gave ${content[0].text}`);
      return content[0].text;
    },
    /** Runs the command line beside the server. */
    cli: (args, input = "") => spawnSync(command, args, { cwd, env, input, encoding: "utf8" }),
  };
}

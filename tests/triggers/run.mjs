// The command line on a scratch home.
import { execFile } from "node:child_process";
import { environment, program } from "../home.mjs";

export function run(home, words, env = {}) {
  const options = { cwd: home.path("shop"), env: { ...environment(home.top), ...env } };
  return new Promise((done) =>
    execFile(program("skillscope"), words, options, (error, out, errors) =>
      done({ code: error?.code ?? 0, out, errors, json: out.startsWith("{") ? JSON.parse(out) : undefined }),
    ),
  );
}
export const asking = ({ url }, runs = 1) => ["--endpoint", url, "--model", "m", "--runs", String(runs), "--json"];

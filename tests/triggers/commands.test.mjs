// `try` and `test`, against a stand-in for the endpoint and for the agent.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { byLastWord, endpoint } from "../endpoint.mjs";
import { makeHome, skill } from "../home.mjs";
import { asking, run } from "./run.mjs";

const EXAMPLES = ".agents/skills/notes/evals/trigger-evals.json";
const examples = (...pairs) => JSON.stringify(pairs.map(([query, should_trigger]) => ({ query, should_trigger })));
const SKILLS = {
  ".agents/skills/charts/SKILL.md": skill("charts", "Draws plots and 报告."),
  ".agents/skills/notes/SKILL.md": skill("notes", "Writes the changelog for a release."),
};

test("keeps hits, misses, false fires and errors apart, and names who took a miss", async (t) => {
  const all = examples(
    ["write the changelog", true],
    ["写 报告", true],
    ["cut a release", false],
    ["bake bread", false],
    ["ramble", true],
  );
  const home = makeHome(t, { ...SKILLS, [EXAMPLES]: `\ufeff${all}\r\n` });
  const server = await endpoint(t, (call) => (call.user === "ramble" ? "Sure! \x1b[2J Here it is." : byLastWord(call)));
  const { code, json } = await run(home, ["test", ...asking(server, 2)]);
  assert.equal(code, 1);
  assert.deepEqual(
    json.results.map(({ outcome, passed, picked, taken_by, errors }) => [outcome, passed, picked, taken_by, errors]),
    [
      ["hit", true, ["notes", "notes"], null, 0],
      ["miss", false, ["charts", "charts"], "charts", 0],
      ["false-fire", false, ["notes", "notes"], null, 0],
      ["quiet", true, [null, null], null, 0],
      ["error", false, [], null, 2],
    ],
  );
  const [{ path, key, body, system }] = server.calls;
  assert.deepEqual([path, key, Object.keys(body)], ["/v1/chat/completions", undefined, ["model", "messages"]]);
  assert.ok(system.includes("~/.agents/skills/notes/SKILL.md") && !system.includes(home.top));
  assert.ok(!system.includes("About notes"), "no skill's body is sent");
  assert.ok(!(await run(home, ["test", ...asking(server).slice(0, -1)])).out.includes("\x1b"));

  home.write(EXAMPLES, examples(["write the changelog", true]));
  assert.equal((await run(home, ["test", "notes", ...asking(server)])).code, 0);
});

test("calls nothing for a hidden skill, a broken file, or before it is set up", async (t) => {
  const home = makeHome(t, {
    ...SKILLS,
    ".agents/skills/notes/SKILL.md": skill("notes", "Writes.", "disable-model-invocation: true\n"),
    [EXAMPLES]: examples(["write", true]),
    ".agents/skills/charts/evals/trigger-evals.json": '[{"query": "plot"}]',
  });
  const server = await endpoint(t, byLastWord);
  const { code, json } = await run(home, ["test", ...asking(server)]);
  assert.equal(code, 1);
  assert.match(json.results[0].causes[0], /example 1 needs a query, and should_trigger/);
  assert.match(json.results[1].causes[0], /Pi does not give its model this skill's description/);
  assert.match((await run(home, ["try", "plots"])).errors, /are off/);
  assert.deepEqual(server.calls, []);
});

test("waits as long as a 429 asks, and makes at most four calls at once", async (t) => {
  const home = makeHome(t, SKILLS);
  const limited = await endpoint(t, (call) =>
    limited.calls.length === 1 ? { status: 429, headers: { "Retry-After": "2" } } : byLastWord(call),
  );
  assert.deepEqual((await run(home, ["try", "plots", ...asking(limited)])).json.picked, ["charts"]);
  assert.ok(limited.calls[1].at - limited.calls[0].at >= 1990);

  const slow = await endpoint(t, (call) => sleep(50, byLastWord(call)));
  assert.equal((await run(home, ["try", "plots", ...asking(slow, 20)])).json.picked.length, 20);
  assert.ok(slow.mostAtOnce <= 4);
});

test("a refused key stops the calls and is never printed, and a hang is an error", async (t) => {
  const home = makeHome(t, { ...SKILLS, ".config/skillscope/config.toml": "[triggers]\ntime_limit = 1\n" });
  const refusing = await endpoint(t, ({ key }) => ({ status: 401, body: { error: { message: `Wrong: ${key}` } } }));
  const refused = await run(home, ["try", "plots", ...asking(refusing, 20)], { SKILLSCOPE_API_KEY: "open-sesame" });
  assert.deepEqual([refused.code, refused.json.picked, refused.json.errors], [1, [], 20]);
  assert.ok(refusing.calls.length <= 4 && refusing.calls[0].key === "Bearer open-sesame");
  assert.doesNotMatch(refused.out + refused.errors, /sesame/);

  const hanging = await endpoint(t, () => new Promise(() => {}));
  assert.match((await run(home, ["try", "plots", ...asking(hanging)])).errors, /no answer within 1 second/);
});

test("an agent is stopped when it asks for a skill, or after a few steps", async (t) => {
  const step = (path) =>
    JSON.stringify({
      type: "message_end",
      message: {
        role: "assistant",
        stopReason: "toolUse",
        content: [{ type: "toolCall", name: "read", arguments: { path } }],
      },
    });
  const home = makeHome(t, {
    ...SKILLS,
    "bin/pi": `#!/bin/sh
      read -r request
      echo '${step("my-notes/SKILL.md")}'
      case $request in
        --pick) echo '${step("../.agents/skills/notes/SKILL.md")}' ;;
        wander) for n in 1 2 3; do echo '${step("README.md")}'; done ;;
        *) echo "No model is set up." >&2; exit 1 ;;
      esac
      sleep 600`,
  });
  chmodSync(home.path("bin/pi"), 0o755);
  const env = { PATH: `${home.path("bin")}:/usr/bin:/bin` };
  const ask = (request, ...more) => run(home, ["try", "--real", "--runs", "1", "--json", ...more, "--", request], env);
  assert.deepEqual((await ask("--pick")).json.picked, ["notes"]);
  assert.deepEqual((await ask("wander")).json.picked, [null]);
  assert.match((await ask("other")).errors, /Pi ended without an answer. No model is set up./);
  assert.match((await ask("/skill:notes go")).errors, /as a command/);
  assert.match((await ask("go", "--agent", "gemini")).errors, /cannot run Gemini CLI read-only/);
});

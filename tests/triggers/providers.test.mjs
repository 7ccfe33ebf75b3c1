// `try` against stand-ins that answer as each provider's documentation says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { byLastWord, endpoint } from "../endpoint.mjs";
import { makeHome, skill } from "../home.mjs";
import { asking, run } from "./run.mjs";

const SKILLS = { ".agents/skills/charts/SKILL.md": skill("charts", "Draws plots.") };
const completion = (content, more) => ({
  body: { choices: [{ message: { content }, finish_reason: "stop" }], ...more },
});

/** The first call gets `first`, and the others a pick. */
async function after(t, first, runs = 1) {
  const server = await endpoint(t, (call) => (server.calls.length === 1 ? first : byLastWord(call)));
  const { json } = await run(makeHome(t, SKILLS), ["try", "plots", ...asking(server, runs)]);
  return { ...json, calls: server.calls };
}

test("Gemini: a wait is in the body, an error in a list, and a wrong key a 400", async (t) => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "2.5s" }];
  const { picked, calls } = await after(t, {
    status: 429,
    body: [{ error: { code: 429, message: "Quota", details } }],
  });
  assert.deepEqual(picked, ["charts"]);
  assert.ok(calls[1].at - calls[0].at >= 2490);

  const error = { code: 400, message: "API key not valid. Please pass a valid API key.", status: "INVALID_ARGUMENT" };
  const server = await endpoint(t, () => ({ status: 400, body: [{ error }] }));
  const { json } = await run(makeHome(t, SKILLS), ["try", "plots", ...asking(server, 20)]);
  assert.match(json.causes[0], /API key not valid/);
  assert.ok(server.calls.length <= 4);
});

test("OpenRouter: a late error is in a 200, and one flagged request voids no other", async (t) => {
  assert.deepEqual((await after(t, { body: { error: { code: 502, message: "Model is down" } } })).picked, ["charts"]);
  const late = { choices: [{ finish_reason: "error", error: { code: 400, message: "Bad tool" }, message: {} }] };
  assert.match((await after(t, { body: late })).causes[0], /status 400. Bad tool/);
  const error = { code: 403, message: "Input", metadata: { reasons: ["harassment"], flagged_input: "plots" } };
  const flagged = await after(t, { status: 403, body: { error } }, 20);
  assert.deepEqual([flagged.picked.length, flagged.errors], [19, 1]);
});

test("a timeout or an overloaded model is asked again, and an account without credit is not", async (t) => {
  const answers = await Promise.all([408, 502, 504, 529].map((status) => after(t, { status })));
  assert.deepEqual(
    answers.flatMap(({ picked }) => picked),
    Array(4).fill("charts"),
  );
  const spent = await after(t, { status: 429, body: { error: { code: "insufficient_quota", message: "No credit" } } });
  assert.deepEqual([spent.picked, spent.calls.length], [[], 1]);
});

test("Mistral: an answer is a list of parts. The result names the model that answered", async (t) => {
  const parts = [
    { type: "thinking", thinking: [{ type: "text", text: "NONE?" }] },
    { type: "text", text: "charts" },
  ];
  const { picked, model, provider } = await after(t, completion(parts, { model: "magistral-2509" }));
  assert.deepEqual([picked, model], [["charts"], "magistral-2509"]);
  assert.match(provider, /^127\.0\.0\.1:\d+$/);
});

test("Ollama: a listing that is cut to the context is no miss, whatever the tokenizer", async (t) => {
  const many = Array.from({ length: 100 }, (_, n) => [
    `.agents/skills/s${n}/SKILL.md`,
    skill(`s${n}`, "Sorts the mail. ".repeat(5)),
  ]);
  const home = makeHome(t, Object.fromEntries(many));
  for (const [context, lettersInAToken, expected] of [
    [4096, 4, []],
    [3000, 4, []],
    [5000, 4, []],
    [30, 4, []],
    [Infinity, 4, [null, null]],
    [Infinity, 7, [null, null]],
  ]) {
    const server = await endpoint(t, ({ system }) =>
      completion("NONE", { usage: { prompt_tokens: Math.min(context, Math.ceil(system.length / lettersInAToken)) } }),
    );
    const { json } = await run(home, ["try", "plots", ...asking(server, 2)]);
    assert.deepEqual(json.picked, expected, `${context} ${lettersInAToken}`);
    if (context < Infinity) assert.match(json.causes[0], new RegExp(`only ${context} tokens`));
    assert.ok(server.calls.length <= 3);
  }
});

test("Codex: no miss is reported while it sends names alone", async (t) => {
  const examples = '[{ "query": "plots", "should_trigger": true }]';
  const home = makeHome(t, { ...SKILLS, ".agents/skills/charts/evals/trigger-evals.json": examples });
  const server = await endpoint(t, () => "NONE");
  const result = async () => (await run(home, ["test", "--agent", "codex", ...asking(server)])).json.results[0];
  assert.match((await result()).causes[0], /only the skills.*omit_skill_descriptions/);
  assert.deepEqual(server.calls, []);
  home.write(".codex/config.toml", "features.omit_skill_descriptions = false\n");
  assert.equal((await result()).outcome, "miss");
});

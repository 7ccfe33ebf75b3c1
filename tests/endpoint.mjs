// A stand-in for an OpenAI-compatible server, on loopback.
import { createServer } from "node:http";

/**
 * `answer({ system, user })` gives the model's text, or `{ status, headers, body }` for anything else. It may take its
 * time, or never resolve.
 */
export async function endpoint(test, answer) {
  const seen = { calls: [], mostAtOnce: 0 };
  let atOnce = 0;
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const [system, user] = body.messages.map(({ content }) => content);
    const call = { path: request.url, key: request.headers.authorization, at: Date.now(), body, system, user };
    seen.calls.push(call);
    seen.mostAtOnce = Math.max(seen.mostAtOnce, ++atOnce);
    const given = await answer(call);
    atOnce--;
    const completion = { choices: [{ message: { role: "assistant", content: given }, finish_reason: "stop" }] };
    const { status = 200, headers, body: sent } = typeof given === "string" ? { body: completion } : given;
    response.writeHead(status, headers).end(JSON.stringify(sent ?? {}));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  test.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return Object.assign(seen, { url: `http://127.0.0.1:${server.address().port}/v1` });
}

/** A model that picks the first skill in Pi's listing whose description has the request's last word. */
export function byLastWord({ system, user }) {
  const entries = [...system.matchAll(/<name>(.*)<\/name>\s*<description>(.*)<\/description>/g)];
  return entries.find(([, , description]) => description.includes(user.split(" ").at(-1)))?.[1] ?? "NONE";
}

// A stand-in for the model that makes the tool calls it is given, in Anthropic's, OpenAI's or Google's protocol.
import { createServer } from "node:http";

const USAGE = { input_tokens: 1, output_tokens: 1 };

const blockEvents = (call, index, id) => [
  {
    type: "content_block_start",
    index,
    content_block: call
      ? { type: "tool_use", id: `toolu_${id}_${index}`, name: call.name, input: {} }
      : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index,
    delta: call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: "Done." },
  },
  { type: "content_block_stop", index },
];

const messageEvents = (call, model, id) => [
  {
    type: "message_start",
    message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: USAGE },
  },
  ...[call].flat().flatMap((one, index) => blockEvents(one, index, id)),
  { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: USAGE },
  { type: "message_stop" },
];

const responseEvents = (call, model, id) => [
  { type: "response.created", response: { id: `resp_${id}`, model } },
  ...[call].flat().map((one, index) => ({
    type: "response.output_item.done",
    item: one
      ? { type: "custom_tool_call", call_id: `call_${id}_${index}`, ...one }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: "Done." }] },
  })),
  { type: "response.completed", response: { id: `resp_${id}`, usage: { ...USAGE, total_tokens: 2 } } },
];

const contentEvents = (call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
};

const sent = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;

/**
 * Each request takes the next of `calls`, and with none left gets a final answer. A list is made side by side, a number
 * is a status to fail with, and `"hang"` gets no answer at all.
 */
export async function startModel() {
  let serial = 0;
  const calls = [];
  const heard = [];
  const keys = [];
  const server = createServer(async (request, response) => {
    const text = String(Buffer.concat(await request.toArray()));
    const body = text.startsWith("{") ? JSON.parse(text) : {};
    if (!body.tools?.length && !body.input) return response.writeHead(400).end("{}");
    heard.push(text);
    keys.push(request.headers["x-api-key"] ?? request.headers.authorization);
    if (calls[0] === "hang") return;
    if (typeof calls[0] === "number")
      return response.writeHead(calls.shift()).end('{"error":{"type":"overloaded_error","message":"Overloaded"}}');
    const events = body.contents ? contentEvents : body.input ? responseEvents : messageEvents;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events(calls.shift(), body.model, ++serial).map(sent).join(""));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { url: `http://127.0.0.1:${server.address().port}`, calls, heard, keys, close: () => server.close() };
}

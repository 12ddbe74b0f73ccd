import type { ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { ModelRequest, Turn } from "../model.ts";
import { listen, sendJson } from "../serving/loopback.ts";

type Reply = object | ((response: ServerResponse) => void);

/** A server that gives exactly these replies, in order, for the quirks that a correct mock would not have. */
export async function mockReplies(...replies: Reply[]) {
  const requests: { url: string | undefined; headers: Record<string, unknown>; text: string }[] = [];
  const { url, close } = await listen(async (incoming, response) => {
    requests.push({ url: incoming.url, headers: incoming.headers, text: await text(incoming) });
    const reply = replies[requests.length - 1];
    if (typeof reply === "function") reply(response);
    else sendJson(response, 200, reply);
  });
  onTestFinished(close);
  return { connection: { baseUrl: url }, requests };
}

export function stream(...events: (object | string)[]): Reply {
  const lines = events.map(
    (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\r\n\r\n`,
  );
  return (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(lines.join(""));
}

export function user(content: string): Turn {
  return { role: "user", parts: [{ type: "text", content }] };
}

export function requestWith(fields: Partial<ModelRequest> = {}): ModelRequest {
  const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
  const tools = [{ name: "read_file", description: "Reads a file.", parameters }];
  return { system: "Be brief.", messages: [user("Read a.txt")], tools, ...fields };
}

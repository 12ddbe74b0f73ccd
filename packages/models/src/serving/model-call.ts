import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { isObject, type JsonObject, stringifyJson, textOf, tryParseJson } from "@spanreel/trace";
import { readMessages } from "@spanreel/trace/messages/messages";
import { readTools } from "@spanreel/trace/messages/tools";
import { type Provider, Refusal } from "../endpoint.ts";
import type { ModelReply, ModelRequest } from "../model.ts";
import { anthropicApi } from "./anthropic.ts";
import type { Api, ServerEvent } from "./api.ts";
import { sendJson } from "./loopback.ts";
import { openAiApi } from "./openai.ts";

const APIS = [anthropicApi, openAiApi];
const CHARACTERS_PER_TOKEN = 4;

/** A model call that came over HTTP. */
export interface ServedCall {
  provider: Provider;
  /** The model that it asks for. */
  id: string;
  request: ModelRequest;
  body: JsonObject;
  headers: IncomingHttpHeaders;
}

/** Answers a request to the Messages or the Chat Completions API, streamed or not. */
export async function serveModelCall(
  incoming: IncomingMessage,
  response: ServerResponse,
  answer: (call: ServedCall) => Promise<ModelReply>,
): Promise<void> {
  const [path = ""] = (incoming.url ?? "").split("?");
  if (path.endsWith("/messages/count_tokens")) {
    // An estimate, so that a recording and its replays get the same.
    return sendJson(response, 200, {
      input_tokens: Math.ceil((await text(incoming)).length / CHARACTERS_PER_TOKEN),
    });
  }
  const api = APIS.find((candidate) => path.endsWith(candidate.path));
  if (!api) throw new Refusal(404, `${incoming.url} is not served. Only Messages and Chat Completions are.`);
  const body = tryParseJson(await text(incoming));
  if (!isObject(body) || !Array.isArray(body.messages)) {
    throw new Refusal(400, "The body has to be a JSON object with a list of `messages`.");
  }
  const { headers } = incoming;
  const id = typeof body.model === "string" ? body.model : "";
  const reply = await answer({
    provider: api.provider,
    id,
    request: readRequest(api, body, headers),
    body,
    headers,
  });
  if (!body.stream) return sendJson(response, 200, api.writeReply(reply));
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(api.writeStream(reply, body).map(writeEvent).join(""));
}

function readRequest(api: Api, body: JsonObject, headers: IncomingHttpHeaders): ModelRequest {
  const { stream, stream_options, ...fields } = body;
  const system = body.system ? [{ role: "system", content: body.system }] : [];
  const messages = readMessages([...system, ...[body.messages ?? []].flat()]);
  const kept = api.headers.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : []));
  return {
    system: textOf(messages.filter(({ role }) => role === "system")),
    messages: messages.filter(({ role }) => role !== "system"),
    tools: readTools(body.tools ?? []),
    outputSchema: api.outputSchemaIn(body),
    native: { provider: api.provider, body: fields, headers: Object.fromEntries(kept) },
  };
}

function writeEvent({ event, data }: ServerEvent): string {
  return `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : stringifyJson(data)}\n\n`;
}

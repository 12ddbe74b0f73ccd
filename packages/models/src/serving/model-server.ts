import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { asString, isObject, stringifyJson, tryParseJson } from "@spanreel/trace";
import { Endpoint } from "../endpoint.ts";
import type { ModelReply } from "../model.ts";
import { conversationOf, ResponseStore } from "../openai/response-store.ts";
import { isStandInId, responsesApi, standInId } from "../openai/responses-api.ts";
import { Refusal } from "../refusal.ts";
import { send } from "../transport.ts";
import type { ServerEvent } from "./api.ts";
import { apiAt } from "./apis.ts";
import { sendJson, sendResponse } from "./loopback.ts";
import { forwardable, ServedCall } from "./served-call.ts";

/** Gives the reply to a call. `sendNow` passes a provider's response on while it is still coming. */
export type Answerer = (call: ServedCall, sendNow: (response: Response) => void) => Promise<ModelReply>;

const CHARACTERS_PER_TOKEN = 4;

/** Serves Messages, Chat Completions and Responses, streamed or not. */
export class ModelServer {
  readonly #answer: Answerer;
  readonly #forwardsOthers: boolean;
  readonly #store = new ResponseStore();

  /** With `forwardsOthers`, a request for anything else, such as embeddings, goes to the provider. */
  constructor(answer: Answerer, { forwardsOthers = false }: { forwardsOthers?: boolean } = {}) {
    this.#answer = answer;
    this.#forwardsOthers = forwardsOthers;
  }

  async handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = (incoming.url ?? "").replace(/^(?:\/v1)+/, "");
    const bytes = await buffer(incoming);
    const api = incoming.method === "POST" ? apiAt(path) : undefined;
    if (!api) return this.#handleOther(incoming, path, bytes, response);

    const body = tryParseJson(bytes.toString());
    const own = isObject(body) && api.readRequest(body).items;
    if (!own) throw new Refusal(400, "The body has to be a JSON object with a list of messages.");
    const isStored = api === responsesApi;
    const items = isStored ? this.#store.expand(body, own) : own;
    const namesStandIn = [
      body.previous_response_id,
      conversationOf(body),
      ...own.map((item) => Object(item).id),
    ].some(isStandInId);
    const call = new ServedCall({
      api,
      path,
      headers: incoming.headers,
      body,
      items,
      bytes: namesStandIn ? undefined : bytes,
    });

    let sending: Promise<void> | undefined;
    try {
      const reply = await this.#answer(call, (early) => {
        sending = sendResponse(response, early);
      });
      const content = call.contentOf(reply);
      const written = api.writeReply(reply, content, body);
      if (isStored) this.#store.remember(body, reply.relayed?.id ?? asString(written.id), items, content);
      if (reply.relayed) sending ??= sendResponse(response, reply.relayed.response);
      else if (!body.stream) sendJson(response, 200, written);
      else sendEvents(response, api.writeStream(written, body));
    } catch (error) {
      // The caller has had the provider's own word for what went wrong.
      if (!sending) throw error;
    }
    await sending;
  }

  async #handleOther(
    { method, headers }: IncomingMessage,
    path: string,
    bytes: Buffer,
    response: ServerResponse,
  ): Promise<void> {
    // An estimate, so that a recording and its replays get the same.
    if (/^\/(?:messages\/count_tokens|responses\/input_tokens)\b/.test(path))
      return sendJson(response, 200, {
        input_tokens: Math.ceil(bytes.toString().length / CHARACTERS_PER_TOKEN),
      });
    if (this.#forwardsOthers) {
      const endpoint = new Endpoint(headers["anthropic-version"] ? "anthropic" : "openai", path, {});
      const init = {
        method,
        maxRetries: 0,
        headers: forwardable(headers),
        body: bytes.length > 0 ? bytes : undefined,
      };
      return sendResponse(response, await endpoint.attempt(() => send(endpoint, path, init), undefined));
    }
    if (path === "/conversations")
      return sendJson(response, 200, { id: standInId("conv"), object: "conversation" });
    throw new Refusal(
      404,
      `${method} ${path} is not served. Only Messages, Chat Completions and Responses are.`,
    );
  }
}

function sendEvents(response: ServerResponse, events: ServerEvent[]): void {
  const lines = events.map(
    ({ event, data }) =>
      `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : stringifyJson(data)}\n\n`,
  );
  response.writeHead(200, { "content-type": "text/event-stream" }).end(lines.join(""));
}

import { ask } from "../ask.ts";
import { type Connection, Endpoint } from "../endpoint.ts";
import type { Model, ModelReply, ModelRequest } from "../model.ts";
import { relay } from "../serving/relay.ts";
import { foldEvents, readReply } from "./reply.ts";
import { type RequestBody, writeRequest } from "./request.ts";
import type { AnthropicSettings } from "./settings.ts";
import { StaleThinking } from "./stale-thinking.ts";

/** Past this, a reply may take longer than the API keeps an idle connection open. */
const MAX_TOKENS_UNSTREAMED = 21_333;

/** A model behind Anthropic's Messages API. */
export function anthropic(id: string, settings: AnthropicSettings & Connection = {}): Model {
  const stale = new StaleThinking();

  function send(body: RequestBody, { native, signal, onDelta }: ModelRequest): Promise<ModelReply> {
    const endpoint = new Endpoint("anthropic", id, settings);
    if (native?.provider === "anthropic") return relay(endpoint, body, native, signal);
    const stream = onDelta !== undefined || body.max_tokens > MAX_TOKENS_UNSTREAMED;
    return ask(
      endpoint,
      {
        path: "/messages",
        body: { ...body, ...(stream && { stream }) },
        fold: (events) => foldEvents(events, onDelta),
        read: (reply) => readReply(reply, id),
      },
      { signal, stallSeconds: settings.stallSeconds },
    );
  }

  return {
    provider: "anthropic",
    id,
    async complete(request: ModelRequest): Promise<ModelReply> {
      const body = { ...(await writeRequest(request, settings)), model: id };
      // A program that is being recorded deals with its own refusals.
      if (request.native?.onResponse) return send(body, request);
      return send(stale.removeFrom(body), request).catch((error) => {
        if (!stale.learnFrom(error, body)) throw error;
        return send(stale.removeFrom(body), request);
      });
    },
  };
}

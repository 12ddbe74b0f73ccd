import type { Json } from "@spanreel/trace";
import { type Connection, Endpoint, Refusal, requestJson } from "../endpoint.ts";
import { readBody } from "../event-stream.ts";
import type { Model, ModelReply, ModelRequest } from "../model.ts";
import { relay } from "../serving/relay.ts";
import { foldEvents, readReply } from "./reply.ts";
import { writeRequest } from "./request.ts";
import type { AnthropicSettings } from "./settings.ts";

/** Past this, a reply may take longer than the API keeps an idle connection open. */
const MAX_TOKENS_UNSTREAMED = 21_333;

/** A model behind Anthropic's Messages API. */
export function anthropic(id: string, settings: AnthropicSettings & Connection = {}): Model {
  return {
    provider: "anthropic",
    id,
    async complete(request: ModelRequest): Promise<ModelReply> {
      const endpoint = new Endpoint("anthropic", id, settings);
      const body = await writeRequest(request, settings);
      if (request.native?.provider === "anthropic")
        return relay(endpoint, { ...body, model: id }, request.native, request.signal);
      return endpoint.ask(async () => {
        const stream = request.onDelta !== undefined || body.max_tokens > MAX_TOKENS_UNSTREAMED;
        const response = await post(endpoint, { ...body, model: id, ...(stream && { stream }) }, request);
        return readReply(await readBody(response, (events) => foldEvents(events, request.onDelta)), id);
      }, request.signal);
    },
  };
}

/** The SDK authenticates and retries. Bodies bypass it, because its JSON would round large integers. */
async function post(endpoint: Endpoint, body: object, { signal }: ModelRequest): Promise<Response> {
  const { Anthropic, APIError } = await import("@anthropic-ai/sdk");
  const client = new Anthropic({
    // Given no key at all, the SDK would look for other credentials and send them to this address.
    apiKey: endpoint.key ?? "none",
    authToken: null,
    // The SDK adds /v1, which other libraries expect the variable to include.
    baseURL: endpoint.url.replace(/\/v1$/, ""),
    // The runtime writes the call's span. The SDK's own would count it twice.
    openTelemetry: false,
  });
  const headers = { "content-type": "application/json" };
  try {
    return await client.post("/v1/messages", { body: requestJson(body), headers, signal }).asResponse();
  } catch (error) {
    if (!(error instanceof APIError) || !error.status) throw error;
    throw new Refusal(error.status, (error.error as Json | undefined) ?? error.message);
  }
}

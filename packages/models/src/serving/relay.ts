import { asString, type Json } from "@spanreel/trace";
import { type Endpoint, requestJson } from "../endpoint.ts";
import { readBody } from "../event-stream.ts";
import type { ModelReply, NativeRequest } from "../model.ts";
import { Refusal } from "../refusal.ts";
import { send } from "../transport.ts";
import { apiAt } from "./apis.ts";

const DEFAULT_PATHS = { anthropic: "/messages", openai: "/chat/completions" };

/** Forwards a request that another program wrote, and reads a copy of the response. */
export function relay(
  endpoint: Endpoint,
  body: object,
  { path = DEFAULT_PATHS[endpoint.provider], bytes, headers, onResponse, body: original }: NativeRequest,
  signal: AbortSignal | undefined,
): Promise<ModelReply> {
  const api = apiAt(path);
  if (!api) throw new TypeError(`${path} is not the path of a model API.`);
  const json = requestJson(body);
  const init = {
    body: bytes && json === requestJson(original) ? bytes : json,
    headers,
    maxRetries: onResponse && 0,
    signal,
  };
  return endpoint.attempt(async () => {
    const response = await send(endpoint, path, init).catch((error) => {
      if (error instanceof Refusal && error.response) onResponse?.(error.response.clone());
      throw error;
    });
    const copy = response.clone();
    onResponse?.(response);
    const whole = await readBody(copy, api.foldStream);
    const id = asString((whole as Record<string, Json> | null)?.id);
    return { ...api.readReply(whole, endpoint.id), relayed: { response, id } };
  }, signal);
}

import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { AbortError } from "p-retry";
import { type Connection, Endpoint, isTransient, Refusal, requestJson } from "../endpoint.ts";
import { readBody } from "../event-stream.ts";
import type { Model, ModelReply, ModelRequest } from "../model.ts";
import { foldChunks, readReply } from "./reply.ts";
import { writeRequest } from "./request.ts";
import type { OpenAiSettings } from "./settings.ts";

const RETRIES = 2;
const MAX_RETRY_AFTER_SECONDS = 60;
const STREAMED = { stream: true, stream_options: { include_usage: true } };

/** A model behind the Chat Completions API: OpenAI's, or that of Ollama, llama.cpp, vLLM and the like. */
export function openai(id: string, settings: OpenAiSettings & Connection = {}): Model {
  return {
    provider: "openai",
    id,
    complete(request: ModelRequest): Promise<ModelReply> {
      const { signal, onDelta, tools } = request;
      const endpoint = new Endpoint("openai", id, settings);
      return endpoint.ask(async () => {
        const body = {
          ...writeRequest(request, settings, endpoint.hosted),
          model: id,
          ...(onDelta && STREAMED),
        };
        const response = await post(endpoint, requestJson(body), signal);
        return readReply(await readBody(response, (chunks) => foldChunks(chunks, onDelta)), id, tools);
      }, signal);
    },
  };
}

function post({ url, key }: Endpoint, body: string, signal: AbortSignal | undefined): Promise<Response> {
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return pRetry(
    async (attempt) => {
      const response = await fetch(`${url}/chat/completions`, { method: "POST", headers, body, signal });
      if (response.ok) return response;
      const refusal = new Refusal(response.status, await response.text());
      if (attempt > RETRIES || !isTransient(response.status)) throw new AbortError(refusal);
      const seconds = Math.min(Number(response.headers.get("retry-after")) || 0, MAX_RETRY_AFTER_SECONDS);
      await sleep(seconds * 1000, undefined, { signal });
      throw refusal;
    },
    { retries: RETRIES, minTimeout: 250, randomize: true, signal },
  );
}

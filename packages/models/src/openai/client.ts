import { isDeepStrictEqual } from "node:util";
import { ask, type Question } from "../ask.ts";
import { type Connection, Endpoint } from "../endpoint.ts";
import type { Model, ModelReply, ModelRequest } from "../model.ts";
import { refusalIn } from "../refusal.ts";
import { relay } from "../serving/relay.ts";
import { foldChunks, readReply } from "./chat-reply.ts";
import { writeChatRequest } from "./chat-request.ts";
import { responsesApi } from "./responses-api.ts";
import { writeResponsesRequest } from "./responses-request.ts";
import { foldStream } from "./responses-stream.ts";
import { type Dialect, type OpenAiSettings, withSettings } from "./settings.ts";

/** What OpenAI's refusals ask for. Neither a model's id nor a gateway's address tells that beforehand. */
const ADVICE: [RegExp, Partial<Dialect>][] = [
  [/\bv1\/responses\b/, { api: "responses" }],
  [/\bmax_completion_tokens\b/, { limit: "max_completion_tokens" }],
  [/encrypted content is not supported/i, { reasons: false }],
];

/**
 * A model of OpenAI's, or of a compatible server such as Ollama, llama.cpp or vLLM. OpenAI's newer models take tools only
 * on the Responses API, and other servers are asked on Chat Completions.
 */
export function openai(id: string, settings: OpenAiSettings & Connection = {}): Model {
  const learnt: Partial<Dialect> = {};

  function dialectOf({ hosted }: Endpoint, advice: Partial<Dialect> = {}): Dialect {
    const usual: Dialect = hosted
      ? { api: "responses", limit: "max_completion_tokens", reasons: true }
      : { api: "chat", limit: "max_tokens", reasons: true };
    return { ...usual, ...learnt, ...advice, ...(settings.api && { api: settings.api }) };
  }

  async function complete(request: ModelRequest): Promise<ModelReply> {
    const { signal, native } = request;
    const endpoint = new Endpoint("openai", id, settings);
    const dialect = dialectOf(endpoint);
    if (native?.provider === "openai") {
      const api = native.body.messages ? "chat" : "responses";
      const body = withSettings({ ...native.body, model: id }, settings, { ...dialect, api });
      return relay(endpoint, body, native, signal);
    }

    const question = QUESTIONS[dialect.api](request, id, dialect);
    const body = withSettings({ ...question.body, model: id }, settings, dialect);
    try {
      return await ask(endpoint, { ...question, body }, { signal, stallSeconds: settings.stallSeconds });
    } catch (error) {
      const reason = refusalIn(error)?.message ?? "";
      const advice = ADVICE.find(([pattern]) => pattern.test(reason))?.[1];
      if (!advice || isDeepStrictEqual(dialectOf(endpoint, advice), dialect)) throw error;
      Object.assign(learnt, advice);
      return complete(request);
    }
  }

  return { provider: "openai", id, complete };
}

const QUESTIONS = {
  chat: (request: ModelRequest, id: string): Question => ({
    path: "/chat/completions",
    body: writeChatRequest(request),
    fold: (chunks) => foldChunks(chunks, request.onDelta),
    read: (reply) => readReply(reply, id, request.tools),
  }),
  responses: (request: ModelRequest, id: string, { reasons }: Dialect): Question => ({
    path: "/responses",
    body: writeResponsesRequest(request, reasons),
    fold: (events) => foldStream(events, request.onDelta),
    read: (reply) => responsesApi.readReply(reply, id),
  }),
};

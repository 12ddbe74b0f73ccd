import { type Connection, Endpoint, requestJson } from "../endpoint.ts";
import { readBody } from "../event-stream.ts";
import type { Model, ModelReply, ModelRequest } from "../model.ts";
import { relay } from "../serving/relay.ts";
import { foldChunks, readReply } from "./reply.ts";
import { writeRequest } from "./request.ts";
import type { OpenAiSettings } from "./settings.ts";

const STREAMED = { stream: true, stream_options: { include_usage: true } };

/** A model behind the Chat Completions API: OpenAI's, or that of Ollama, llama.cpp, vLLM and the like. */
export function openai(id: string, settings: OpenAiSettings & Connection = {}): Model {
  return {
    provider: "openai",
    id,
    complete(request: ModelRequest): Promise<ModelReply> {
      const { signal, onDelta, tools, native } = request;
      const endpoint = new Endpoint("openai", id, settings);
      const fields = { ...writeRequest(request, settings, endpoint.hosted), model: id };
      if (native?.provider === "openai") return relay(endpoint, fields, native, signal);
      return endpoint.ask(async () => {
        const body = requestJson({ ...fields, ...(onDelta && STREAMED) });
        const response = await endpoint.post("/chat/completions", { body, signal });
        return readReply(await readBody(response, (chunks) => foldChunks(chunks, onDelta)), id, tools);
      }, signal);
    },
  };
}

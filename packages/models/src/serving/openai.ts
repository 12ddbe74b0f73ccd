import { randomUUID } from "node:crypto";
import { isObject, type JsonObject, partsOf, textOf, toText, type Usage } from "@spanreel/trace";
import { callId } from "../history.ts";
import type { ModelReply } from "../model.ts";
import { writeCall } from "../openai/request.ts";
import { type Api, piecesOf, type ServerEvent } from "./api.ts";

export const openAiApi: Api = {
  provider: "openai",
  path: "/chat/completions",
  headers: [],
  outputSchemaIn({ response_format: format }: JsonObject): JsonObject | undefined {
    return isObject(format) && isObject(format.json_schema) && isObject(format.json_schema.schema)
      ? format.json_schema.schema
      : undefined;
  },
  writeReply(reply: ModelReply): object {
    const calls = callsOf(reply).map(writeCall);
    const reasoning = textOf([reply.message], "reasoning");
    const message = {
      role: "assistant",
      content: textOf([reply.message]),
      ...(reasoning && { reasoning_content: reasoning }),
      ...(calls.length > 0 && { tool_calls: calls }),
    };
    const choices = [{ index: 0, message, finish_reason: finishReason(reply) }];
    return { ...envelope("chat.completion", reply), choices, usage: writeUsage(reply.usage) };
  },
  writeStream(reply: ModelReply, { stream_options: options }: JsonObject): ServerEvent[] {
    const head = envelope("chat.completion.chunk", reply);
    const chunk = (delta: object, finish_reason: string | null = null): ServerEvent => ({
      data: { ...head, choices: [{ index: 0, delta, finish_reason }] },
    });
    const counted = isObject(options) && options.include_usage;
    return [
      ...deltasOf(reply).map((delta) => chunk(delta)),
      chunk({}, finishReason(reply)),
      ...(counted ? [{ data: { ...head, choices: [], usage: writeUsage(reply.usage) } }] : []),
      { data: "[DONE]" },
    ];
  },
};

function deltasOf(reply: ModelReply): object[] {
  return [
    { role: "assistant" },
    ...piecesOf(textOf([reply.message], "reasoning") ?? "").map((piece) => ({ reasoning_content: piece })),
    ...piecesOf(textOf([reply.message]) ?? "").map((content) => ({ content })),
    ...callsOf(reply).flatMap((call, index) =>
      [
        writeCall({ ...call, arguments: "" }),
        ...piecesOf(toText(call.arguments)).map((piece) => ({ function: { arguments: piece } })),
      ].map((piece) => ({ tool_calls: [{ index, ...piece }] })),
    ),
  ];
}

function callsOf({ message }: ModelReply): Parameters<typeof writeCall>[0][] {
  return partsOf([message], "tool_call").map(({ id, name, arguments: args }) => ({
    id: id ?? callId(randomUUID()),
    name,
    arguments: args ?? {},
  }));
}

function envelope(object: string, { model }: ModelReply): object {
  return { id: `chatcmpl-${callId(randomUUID())}`, object, created: Math.floor(Date.now() / 1000), model };
}

function finishReason({ stop, message }: ModelReply): string {
  if (stop === "truncated" || stop === "context-full") return "length";
  if (stop === "refused") return "content_filter";
  return message.parts.some(({ type }) => type === "tool_call") ? "tool_calls" : "stop";
}

function writeUsage(usage: Usage | null): object {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, reasoningTokens = 0 } = usage ?? {};
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cacheReadTokens },
    completion_tokens_details: { reasoning_tokens: reasoningTokens },
  };
}

import { randomUUID } from "node:crypto";
import {
  asArray,
  asObject,
  asString,
  dig,
  isObject,
  type Json,
  type JsonObject,
  partsOf,
  type ToolCallPart,
  textOf,
  toText,
  type Usage,
} from "@spanreel/trace";
import { readMessages } from "@spanreel/trace/messages/messages";
import { readCall } from "@spanreel/trace/messages/parts";
import { z } from "zod";
import { callId } from "../history.ts";
import type { ModelReply } from "../model.ts";
import { type Api, piecesOf, type ServerEvent } from "../serving/api.ts";
import { foldChunks, readUsage, STOP_CAUSES, usageSchema } from "./chat-reply.ts";
import { isCustomTool, resultText, writeCall } from "./chat-request.ts";

const object = z.custom<JsonObject>(isObject, "expected an object");
const choicesSchema = z.array(z.looseObject({ message: object, finish_reason: z.string().nullish() })).min(1);
const replySchema = z.object({
  model: z.string().nullish(),
  choices: choicesSchema,
  usage: usageSchema.nullish(),
});

/** OpenAI's Chat Completions API. A reply's content is its choices, of which the first is read. */
export const chatApi: Api = {
  name: "openai",
  provider: "openai",
  path: "/chat/completions",
  readRequest: (body) => ({
    items: asArray(body.messages),
    outputSchema: dig(body, "response_format", "json_schema", "schema"),
  }),
  withItems: (body, messages) => ({ ...body, messages }),
  itemsOfReply: (choices) => [dig(choices, 0, "message") ?? null],
  itemsOfResults: (results) =>
    results.map(({ id, response, is_error }) => ({
      role: "tool",
      tool_call_id: id,
      content: resultText(response, is_error),
    })),
  foldStream,
  readReply(body, id): ModelReply {
    const { model, choices, usage } = replySchema.parse(body);
    const { message = {}, finish_reason = null } = choices[0] ?? {};
    const parts = readMessages({ ...message, role: "assistant" })[0]?.parts ?? [];
    return {
      message: { role: "assistant", parts, native: { provider: "openai", content: choices } },
      stop: message.refusal ? "refused" : (STOP_CAUSES.get(finish_reason) ?? "done"),
      stopReason: finish_reason,
      usage: usage ? readUsage(usage) : null,
      model: model || id,
    };
  },
  writeContent(reply, request): Json[] {
    const calls = partsOf([reply.message], "tool_call").map((call) => writeAnyCall(call, request));
    const reasoning = textOf([reply.message], "reasoning");
    const message = {
      role: "assistant",
      content: textOf([reply.message]),
      ...(reasoning && { reasoning_content: reasoning }),
      ...(calls.length > 0 && { tool_calls: calls }),
    };
    return [{ index: 0, message, finish_reason: finishReason(reply) }];
  },
  keepCalls: (choices, isKept) =>
    choicesSchema.parse(choices).map((choice) => {
      const keeps = (call: Json | undefined): boolean => !isObject(call) || isKept(readCall(call));
      const { tool_calls, function_call, ...rest } = choice.message;
      const calls = asArray(tool_calls) ?? [];
      if ([...calls, function_call].every(keeps)) return choice as JsonObject;
      const kept = calls.filter(keeps);
      const changed =
        kept.length > 0
          ? { message: { ...rest, tool_calls: kept } }
          : { message: rest, finish_reason: "stop" };
      return { ...choice, ...changed } as JsonObject;
    }),
  writeReply: ({ model, usage }, choices) => ({
    id: `chatcmpl-${callId(randomUUID())}`,
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model,
    choices,
    usage: writeUsage(usage),
  }),
  writeStream({ choices, usage, ...head }, request): ServerEvent[] {
    const chunks = choicesSchema
      .parse(choices)
      .flatMap(({ message, finish_reason }, index) => [
        ...deltasOf(message).map((delta) => ({ choices: [{ index, delta, finish_reason: null }] })),
        { choices: [{ index, delta: {}, finish_reason }] },
      ]);
    const counted = dig(request, "stream_options", "include_usage") ? [{ choices: [], usage }] : [];
    return [
      ...[...chunks, ...counted].map((chunk) => ({
        data: { ...head, object: "chat.completion.chunk", ...chunk },
      })),
      { data: "[DONE]" },
    ];
  },
};

/** The chunks of several choices come mixed, so each choice is put together from its own. */
async function foldStream(events: AsyncIterable<Json>): Promise<unknown> {
  const chunks: JsonObject[] = [];
  for await (const chunk of events) {
    chunks.push(asObject(chunk) ?? {});
    if (dig(chunk, "done")) break;
  }
  const indexOf = (choice: Json): Json => dig(choice, "index") ?? 0;
  const indexes = new Set([0, ...chunks.flatMap(({ choices }) => asArray(choices)?.map(indexOf) ?? [])]);
  const bodies = await Promise.all(
    [...indexes].map(async (index) => {
      const isOwn = (choice: Json): boolean => indexOf(choice) === index;
      const own = chunks.map((chunk) => ({ ...chunk, choices: asArray(chunk.choices)?.filter(isOwn) ?? [] }));
      return replySchema.parse(await foldChunks(own, undefined));
    }),
  );
  const choices = bodies.map(({ choices: [choice] }, index) => ({
    ...choice,
    index,
    message: asSent(choice?.message),
  }));
  return { ...bodies[0], choices };
}

/** A folded message, less the fields that its stream never filled. */
function asSent({ content, refusal, tool_calls, ...state }: JsonObject = {}): JsonObject {
  const calls = (asArray(tool_calls) ?? [])
    .filter(isObject)
    .map(({ index, function: named = null, ...call }) =>
      call.custom ? { ...call, type: "custom" } : { ...call, type: "function", function: named },
    );
  return {
    role: "assistant",
    content: content || null,
    ...(refusal ? { refusal } : {}),
    ...state,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function deltasOf({ content, tool_calls, ...rest }: JsonObject): object[] {
  const calls = (asArray(tool_calls) ?? []).filter(isObject).flatMap((call, index) => {
    const named = asObject(call.function);
    const pieces = named
      ? [
          { ...call, function: { ...named, arguments: "" } },
          ...piecesOf(toText(named.arguments ?? "")).map((piece) => ({ function: { arguments: piece } })),
        ]
      : [call];
    return pieces.map((piece) => ({ tool_calls: [{ index, ...piece }] }));
  });
  return [rest, ...piecesOf(asString(content) ?? "").map((piece) => ({ content: piece })), ...calls];
}

function writeAnyCall({ id: given, name, arguments: args }: ToolCallPart, request: JsonObject): JsonObject {
  const id = given ?? callId(randomUUID());
  return isCustomTool(name, request)
    ? { id, type: "custom", custom: { name, input: toText(args) } }
    : writeCall({ id, name, arguments: args ?? {} });
}

function finishReason({ stop, message }: ModelReply): string {
  if (stop === "truncated" || stop === "context-full") return "length";
  if (stop === "refused") return "content_filter";
  return message.parts.some(({ type }) => type === "tool_call") ? "tool_calls" : "stop";
}

function writeUsage(usage: Usage | null): JsonObject {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, reasoningTokens = 0 } = usage ?? {};
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cacheReadTokens },
    completion_tokens_details: { reasoning_tokens: reasoningTokens },
  };
}

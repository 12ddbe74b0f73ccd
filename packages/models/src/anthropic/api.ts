import { randomUUID } from "node:crypto";
import {
  asArray,
  asObject,
  dig,
  type Json,
  type JsonObject,
  type Part,
  toText,
  type Usage,
} from "@spanreel/trace";
import { readCall } from "@spanreel/trace/messages/parts";
import { z } from "zod";
import { callId } from "../history.ts";
import type { ModelReply } from "../model.ts";
import { type Api, piecesOf, type ServerEvent, typedEvent } from "../serving/api.ts";
import { type Block, blockSchema, standInSignature } from "./blocks.ts";
import { foldEvents, readReply, STOP_CAUSES } from "./reply.ts";
import { writeResult } from "./request.ts";

const isCall = (block: Json): block is JsonObject => dig(block, "type") === "tool_use";

/** Anthropic's Messages API. */
export const messagesApi: Api = {
  name: "anthropic",
  provider: "anthropic",
  path: "/messages",
  readRequest: (body) => ({
    system: body.system,
    items: asArray(body.messages),
    outputSchema: dig(body, "output_config", "format", "schema") ?? dig(body, "output_format", "schema"),
  }),
  withItems: (body, items) => ({ ...body, messages: withResultsTogether(items) }),
  itemsOfReply: (content) => [{ role: "assistant", content }],
  itemsOfResults(results): Json[] {
    const blocks = results.map(({ id, response, is_error = false }) =>
      writeResult({ id: id ?? "", result: response, failed: is_error }),
    );
    return [{ role: "user", content: blocks as Json[] }];
  },
  foldStream: (events) => foldEvents(events, undefined),
  readReply,
  writeContent: ({ message }) => message.parts.flatMap(writePart) as Json[],
  keepCalls: (content, isKept) => content.filter((block) => !isCall(block) || isKept(readCall(block))),
  writeReply,
  writeStream({ content, stop_reason, stop_sequence, usage, ...message }): ServerEvent[] {
    const start = {
      ...message,
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: { ...asObject(usage), output_tokens: 0 },
    };
    return [
      typedEvent("message_start", { message: start }),
      ...z.array(blockSchema).parse(content).flatMap(streamBlock),
      typedEvent("message_delta", { delta: { stop_reason, stop_sequence }, usage }),
      typedEvent("message_stop", {}),
    ];
  },
};

/** The results of one reply have to share one message. */
function withResultsTogether(items: Json[]): Json[] {
  const resultsIn = (item: Json | undefined): Json[] | undefined =>
    dig(item, "content", 0, "type") === "tool_result" ? asArray(dig(item, "content")) : undefined;
  const joined: Json[] = [];
  for (const item of items) {
    const [before, now] = [resultsIn(joined.at(-1)), resultsIn(item)];
    if (before && now) joined.splice(-1, 1, { role: "user", content: [...before, ...now] });
    else joined.push(item);
  }
  return joined;
}

function writeReply({ stop, stopSequence, usage, model }: ModelReply, content: Json[]): JsonObject {
  const [reason] = stopSequence
    ? ["stop_sequence"]
    : ([...STOP_CAUSES].find(([, cause]) => cause === stop) ?? []);
  return {
    id: `msg_${callId(randomUUID())}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: reason ?? (content.some(isCall) ? "tool_use" : "end_turn"),
    stop_sequence: stopSequence ?? null,
    usage: writeUsage(usage),
  };
}

function writePart(part: Part): Block[] {
  switch (part.type) {
    case "text":
      return [{ type: "text", text: part.content }];
    case "reasoning":
      return [{ type: "thinking", thinking: part.content, signature: standInSignature(part.content) }];
    case "tool_call":
      return [
        {
          type: "tool_use",
          id: part.id ?? callId(randomUUID()),
          name: part.name,
          input: part.arguments ?? {},
        },
      ];
    default:
      return [];
  }
}

function writeUsage(usage: Usage | null): JsonObject {
  if (!usage) return { input_tokens: 0, output_tokens: 0 };
  return {
    input_tokens: usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
    output_tokens_details: { thinking_tokens: usage.reasoningTokens },
  };
}

function streamBlock(block: Block, index: number): ServerEvent[] {
  const { empty, deltas } = takeApart(block);
  return [
    typedEvent("content_block_start", { index, content_block: { ...block, ...empty } }),
    ...deltas.map((delta) => typedEvent("content_block_delta", { index, delta })),
    typedEvent("content_block_stop", { index }),
  ];
}

function takeApart({ type, text = "", thinking = "", signature, input = {} }: Block): {
  empty: object;
  deltas: object[];
} {
  const deltas = (kind: string, field: string, whole: string): object[] =>
    piecesOf(whole).map((piece) => ({ type: kind, [field]: piece }));
  switch (type) {
    case "text":
      return { empty: { text: "" }, deltas: deltas("text_delta", "text", text) };
    case "thinking":
      return {
        empty: { thinking: "", signature: "" },
        deltas: [...deltas("thinking_delta", "thinking", thinking), { type: "signature_delta", signature }],
      };
    case "tool_use":
      return { empty: { input: {} }, deltas: deltas("input_json_delta", "partial_json", toText(input)) };
    default:
      return { empty: {}, deltas: [] };
  }
}

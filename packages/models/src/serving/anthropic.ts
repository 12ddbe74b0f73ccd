import { randomUUID } from "node:crypto";
import { isObject, type JsonObject, type Part, toText, type Usage } from "@spanreel/trace";
import { z } from "zod";
import { type Block, blockSchema, standInSignature } from "../anthropic/blocks.ts";
import { STOP_CAUSES } from "../anthropic/reply.ts";
import { callId } from "../history.ts";
import type { ModelReply } from "../model.ts";
import { type Api, piecesOf, type ServerEvent } from "./api.ts";

export const anthropicApi: Api = {
  provider: "anthropic",
  path: "/messages",
  headers: ["anthropic-beta", "anthropic-version"],
  outputSchemaIn({ output_config: config }: JsonObject): JsonObject | undefined {
    return isObject(config) && isObject(config.format) && isObject(config.format.schema)
      ? config.format.schema
      : undefined;
  },
  writeReply,
  writeStream(reply: ModelReply): ServerEvent[] {
    const { content, stop_reason, stop_sequence, usage, ...message } = writeReply(reply);
    return [
      event("message_start", {
        message: {
          ...message,
          content: [],
          stop_reason: null,
          stop_sequence: null,
          usage: { ...usage, output_tokens: 0 },
        },
      }),
      ...content.flatMap(streamBlock),
      event("message_delta", { delta: { stop_reason, stop_sequence }, usage }),
      event("message_stop", {}),
    ];
  },
};

function writeReply({ message, stop, stopSequence, usage, model }: ModelReply): {
  content: Block[];
  usage: object;
  [field: string]: unknown;
} {
  const { native, parts } = message;
  const content =
    native?.provider === "anthropic" ? z.array(blockSchema).parse(native.content) : parts.flatMap(writePart);
  const [reason] = stopSequence
    ? ["stop_sequence"]
    : ([...STOP_CAUSES].find(([, cause]) => cause === stop) ?? []);
  return {
    id: `msg_${callId(randomUUID())}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: reason ?? (content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn"),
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

function writeUsage(usage: Usage | null): object {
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
    event("content_block_start", { index, content_block: { ...block, ...empty } }),
    ...deltas.map((delta) => event("content_block_delta", { index, delta })),
    event("content_block_stop", { index }),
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

function event(type: string, fields: object): ServerEvent {
  return { event: type, data: { type, ...fields } };
}

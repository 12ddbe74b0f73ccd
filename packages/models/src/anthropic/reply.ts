import { randomUUID } from "node:crypto";
import { type Json, type Part, tryParseJson, type Usage } from "@spanreel/trace";
import { joinCited } from "@spanreel/trace/messages/parts";
import { z } from "zod";
import { callId } from "../history.ts";
import type { ModelReply, ModelRequest, StopCause } from "../model.ts";
import { BrokenOff } from "../refusal.ts";
import { type Block, blockSchema } from "./blocks.ts";

/** Every other reason, one that is new included, means that the reply is whole. */
export const STOP_CAUSES = new Map<string | null | undefined, StopCause>([
  ["pause_turn", "paused"],
  ["max_tokens", "truncated"],
  ["model_context_window_exceeded", "context-full"],
  ["refusal", "refused"],
  ["schema_enforcement_failed", "invalid"],
]);

const count = z.number().nullish();
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).nullish(),
  output_tokens_details: z.object({ thinking_tokens: count }).nullish(),
});

const replySchema = z.object({
  model: z.string().nullish(),
  content: z.array(blockSchema),
  stop_reason: z.string().nullish(),
  stop_sequence: z.string().nullish(),
  stop_details: z.object({ explanation: z.string().nullish() }).nullish(),
  usage: usageSchema.nullish(),
});

export function readReply(body: unknown, id: string): ModelReply {
  const { model, content, stop_reason, stop_sequence, stop_details, usage } = replySchema.parse(body);
  const parts = joinCited(content, content.flatMap(readBlock));
  if (stop_details?.explanation) parts.push({ type: "text", content: stop_details.explanation });
  return {
    message: { role: "assistant", parts, native: { provider: "anthropic", content } },
    stop: STOP_CAUSES.get(stop_reason) ?? "done",
    stopReason: stop_reason ?? null,
    ...(stop_sequence && { stopSequence: stop_sequence }),
    usage: usage ? readUsage(usage) : null,
    model: model ?? id,
  };
}

function readBlock({ type, text, thinking, id, name, input = {} }: Block): Part[] {
  if (type === "text" && text) return [{ type: "text", content: text }];
  if (type === "thinking" && thinking) return [{ type: "reasoning", content: thinking }];
  if (type !== "tool_use") return [];
  return [{ type: "tool_call", id: id || callId(randomUUID()), name: name ?? "", arguments: input }];
}

function readUsage(usage: z.infer<typeof usageSchema>): Usage | null {
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  const cacheWriteHourTokens = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  // This API's own count leaves the cache out.
  const inputTokens = (usage.input_tokens ?? 0) + cacheReadTokens + cacheWriteTokens;
  if (inputTokens === 0) return null;
  return {
    inputTokens,
    outputTokens: usage.output_tokens ?? 0,
    cacheReadTokens,
    cacheWriteTokens,
    ...(cacheWriteHourTokens > 0 && { cacheWriteHourTokens }),
    reasoningTokens: usage.output_tokens_details?.thinking_tokens ?? 0,
  };
}

const fields = z.record(z.string(), z.unknown());
const deltaSchema = z.looseObject({
  text: z.string().optional(),
  thinking: z.string().optional(),
  signature: z.string().optional(),
  partial_json: z.string().optional(),
  citation: z.unknown().optional(),
});
const eventSchema = z.object({
  type: z.string().optional(),
  index: z.number().default(0),
  message: z.looseObject({ usage: fields.optional() }).optional(),
  content_block: blockSchema.optional(),
  delta: deltaSchema.default({}),
  usage: fields.default({}),
});

/** Puts a stream together into the body that the same request would have had without one. */
export async function foldEvents(
  events: AsyncIterable<Json>,
  onDelta: ModelRequest["onDelta"],
): Promise<unknown> {
  const message: Record<string, unknown> = {};
  const totals: Record<string, unknown> = {};
  const blocks = new Map<number, { block: Block; json: string }>();
  for await (const event of events) {
    const { type, index, message: start, content_block, delta, usage } = eventSchema.parse(event);
    const open = blocks.get(index);
    if (content_block) blocks.set(index, { block: content_block, json: "" });
    if (type === "content_block_delta" && open) {
      extend(open.block, delta, onDelta);
      open.json += delta.partial_json ?? "";
    }
    Object.assign(message, type === "message_delta" ? delta : start);
    // Streamed counts are cumulative, and null where they have not changed.
    for (const [name, total] of Object.entries(start?.usage ?? usage)) totals[name] = total ?? totals[name];
    if (type === "message_stop") break;
  }
  if (!message.stop_reason) throw new BrokenOff();
  const content = [...blocks.values()].map(({ block, json }) =>
    json ? { ...block, input: tryParseJson(json) ?? json } : block,
  );
  return { ...message, content, usage: totals };
}

function extend(block: Block, delta: z.infer<typeof deltaSchema>, onDelta: ModelRequest["onDelta"]): void {
  for (const field of ["text", "thinking", "signature"] as const) {
    if (delta[field]) block[field] = (block[field] ?? "") + delta[field];
  }
  if (delta.citation) block.citations = [block.citations ?? [], delta.citation].flat();
  if (delta.text) onDelta?.({ type: "text", text: delta.text });
  if (delta.thinking) onDelta?.({ type: "reasoning", text: delta.thinking });
}

import { attributeToJson } from "../attribute-json.ts";
import { asObject, asString, type Json, type JsonObject, unwrapJson } from "../json.ts";
import { readParts } from "../messages/parts.ts";
import type { Span, SpanEvent } from "../span.ts";
import { type SpanFacts, textAt } from "./facts.ts";

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** The older GenAI conventions, which sent each message as a span event or as a log record. */
export function genAiEvents(span: Span): SpanFacts | null {
  if (span.events.length === 0) return null;
  const named = (name: string): JsonObject | undefined => {
    const event = span.events.findLast((candidate) => candidate.name === name);
    return event && fieldsOf(event);
  };
  const choice = named("gen_ai.choice");
  if (span.attributes["gen_ai.operation.name"] === "execute_tool") {
    return { arguments: named("gen_ai.tool.message")?.content, result: choice?.message };
  }
  const messages = span.events.flatMap((event) => {
    const role = MESSAGE_EVENT.exec(event.name)?.[1];
    return role ? [messageOf(role, fieldsOf(event))] : [];
  });
  return {
    input: messages.some(hasContent) ? messages : named("gen_ai.content.prompt")?.["gen_ai.prompt"],
    output: choice ? replyOf(choice) : named("gen_ai.content.completion")?.["gen_ai.completion"],
    stopReason: asString(choice?.finish_reason),
    scores: scoresOf(span.events),
  };
}

function fieldsOf({ attributes }: SpanEvent): JsonObject {
  const fields = attributeToJson(attributes) as JsonObject;
  return { ...fields, ...asObject(unwrapJson(fields["gen_ai.event.content"] ?? fields.body)) };
}

function messageOf(role: string, fields: JsonObject): JsonObject {
  return {
    role,
    id: fields.id ?? fields.tool_call_id ?? null,
    content: blocksIn(fields.content),
    tool_calls: fields.tool_calls ?? null,
  };
}

function hasContent(message: JsonObject): boolean {
  return message.content !== null;
}

function replyOf({ message }: JsonObject): JsonObject {
  const fields = asObject(message);
  return messageOf("assistant", fields ?? { content: message ?? null });
}

/** A span event cannot nest, so content blocks come as JSON text. Text that merely is JSON stays text. */
function blocksIn(content: Json | undefined): Json {
  const blocks = unwrapJson(content);
  const areBlocks =
    Array.isArray(blocks) &&
    blocks.every(asObject) &&
    readParts(blocks).some(({ type }) => type !== "unknown");
  return areBlocks ? blocks : (content ?? null);
}

function scoresOf(events: readonly SpanEvent[]): JsonObject | undefined {
  const scores = events
    .filter(({ name }) => name === "gen_ai.evaluation.result")
    .map(({ attributes }) => [
      textAt(attributes, "gen_ai.evaluation.name") ?? "score",
      attributeToJson(attributes["gen_ai.evaluation.score.value"] ?? null),
    ]);
  return scores.length > 0 ? Object.fromEntries(scores) : undefined;
}

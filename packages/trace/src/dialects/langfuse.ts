import {
  asArray,
  asObject,
  asString,
  dig,
  isObject,
  type Json,
  type JsonObject,
  tryParseJson,
  unwrapJson,
} from "../json.ts";
import { forcedToolIn } from "../messages/settings.ts";
import type { Attributes, Span } from "../span.ts";
import { asAmount, asCount, fromMetadata, jsonAt, mergeFacts, type SpanFacts, textAt } from "./facts.ts";
import { fieldsUnder } from "./flattened.ts";
import { toolMessageFacts, withoutFrameworkMetadata } from "./langchain.ts";
import { argumentsOfCall } from "./python-call.ts";
import { rawUsage } from "./raw-usage.ts";

/** The spans of Langfuse's own SDKs, which call a span an observation. */
export function langfuse({ attributes: at, name }: Span): SpanFacts | null {
  const type = textAt(at, "langfuse.observation.type")?.toLowerCase();
  if (!type) return null;
  const [input, output] = [fieldOf(at, "input"), fieldOf(at, "output")];
  const metadata = metadataIn(at);
  const common = mergeFacts(
    {
      userId: textAt(at, "user.id", "langfuse.user.id"),
      conversationId: textAt(at, "session.id", "langfuse.session.id"),
      agent: type === "agent" ? name : asString(metadata?.lc_agent_name),
      failed: at["langfuse.observation.level"] === "ERROR" || undefined,
      error: textAt(at, "langfuse.observation.status_message"),
      contentSetting: "give each generation its input and output",
    },
    fromMetadata(withoutFrameworkMetadata(metadata)),
  );
  if (type === "generation") return mergeFacts(common, modelFacts(at, input, output));
  if (type === "agent") return { ...common, role: "agent", input: taskIn(input), output: answerIn(output) };
  if (type === "tool") {
    const result = jsonAt(at, "langfuse.observation.output");
    return mergeFacts(
      { role: "tool", tool: name, arguments: argumentsOfCall(input) },
      common,
      toolMessageFacts(output),
      { result },
    );
  }
  // Given a trace id of the user's choice, the SDK makes up a parent for the root.
  const isRoot = at["langfuse.internal.as_root"] === true || at["langfuse.internal.is_app_root"] === true;
  return { ...common, role: isRoot ? "workflow" : undefined };
}

function fieldOf(at: Attributes, name: string): Json | undefined {
  return unwrapJson(jsonAt(at, `langfuse.observation.${name}`));
}

/** Version 5 writes each value as JSON, and earlier ones write a string as it is. */
function metadataIn(at: Attributes): JsonObject | undefined {
  const fields = fieldsUnder(at, "langfuse.trace.metadata.");
  const decoded = (value: Json): Json =>
    (typeof value === "string" && /^["[{]/.test(value) && tryParseJson(value)) || value;
  return fields && Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, decoded(value)]));
}

function modelFacts(at: Attributes, request: Json | undefined, response: Json | undefined): SpanFacts {
  const sent = dig(request, "messages") ?? dig(request, "input") ?? dig(request, "prompt") ?? request;
  // Its LangChain handler lists each tool on offer as one more message.
  const isOffer = (message: Json): boolean =>
    dig(message, "role") === "tool" && isObject(dig(message, "content")) && !dig(message, "tool_call_id");
  const offers = asArray(sent)
    ?.filter(isOffer)
    .map((message) => dig(message, "content") ?? null);
  return {
    ...usageIn(asObject(fieldOf(at, "usage_details")) ?? {}),
    role: "model",
    model: textAt(at, "langfuse.observation.model.name", "langfuse.observation.model"),
    system: dig(request, "system") ?? dig(request, "instructions"),
    input: asArray(sent)?.filter((message) => !isOffer(message)) ?? sent,
    output: dig(response, "choices", 0, "message") ?? response,
    tools: dig(request, "tools") ?? dig(request, "functions") ?? (offers?.length ? offers : undefined),
    forcedTool: forcedToolIn(request),
    stopReason: asString(dig(response, "choices", 0, "finish_reason") ?? dig(response, "stop_reason")),
    costUsd: asAmount(dig(fieldOf(at, "cost_details"), "total")),
  };
}

/** Langfuse's own counts do not overlap: `input` leaves out `input_cache_read`, and `output` leaves out `output_reasoning`. */
function usageIn(usage: JsonObject): SpanFacts {
  if (!("input" in usage || "output" in usage)) return rawUsage(usage);
  const sum = (pattern: RegExp): number =>
    Object.entries(usage).reduce(
      (total, [key, count]) => total + (pattern.test(key) ? (asCount(count) ?? 0) : 0),
      0,
    );
  const cacheReadTokens = sum(/^(?:input_cache_read|input_cached(?:_tokens)?|cache_read_input_tokens)$/);
  const cacheWriteTokens = Math.max(
    sum(/^(?:input_)?cache_(?:creation|write)(?:_input)?(?:_tokens)?$/),
    sum(/ephemeral/),
  );
  return {
    inputTokens: sum(/^input(?:_audio(?:_tokens)?)?$/) + cacheReadTokens + cacheWriteTokens,
    outputTokens: sum(/^output(?!_priority)/),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWriteHourTokens: sum(/ephemeral_1h/),
    reasoningTokens: sum(/^output_reasoning/),
  };
}

function taskIn(input: Json | undefined): Json | undefined {
  const given = dig(input, "messages") ?? dig(input, "args", 0) ?? input;
  return typeof given === "string" || dig([given ?? null].flat(), 0, "role") ? given : undefined;
}

function answerIn(output: Json | undefined): Json | undefined {
  return typeof output === "string" || dig(output, "content") ? output : undefined;
}

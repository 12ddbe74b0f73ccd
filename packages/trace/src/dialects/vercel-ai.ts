import { asArray, asString, dig, isObject, type Json, type JsonObject, unwrapJson } from "../json.ts";
import { forcedToolIn } from "../messages/settings.ts";
import type { Attributes, Span } from "../span.ts";
import { countAt, fromMetadata, jsonAt, mergeFacts, type SpanFacts, textAt } from "./facts.ts";
import { fieldsUnder } from "./flattened.ts";
import { rawUsage } from "./raw-usage.ts";

const CONTENT_SETTING = "leave recordInputs and recordOutputs on in the AI SDK's telemetry settings";

/** The Vercel AI SDK's `ai.*` spans, and what it adds to its GenAI ones. */
export function vercelAi({ attributes: at, source }: Span): SpanFacts | null {
  const operation = textAt(at, "ai.operationId");
  if (!operation && source.scope.name !== "gen_ai") return null;
  const facts: SpanFacts = {
    ...fromMetadata(fieldsUnder(at, "ai.telemetry.metadata.") ?? fieldsUnder(at, "ai.settings.context.")),
    agent: textAt(at, "ai.telemetry.functionId"),
    contentSetting: CONTENT_SETTING,
  };
  if (operation === "ai.toolCall") return { ...facts, ...toolFacts(at) };
  if (/\.do(?:Generate|Stream)$/.test(operation ?? ""))
    return { ...facts, ...mergeFacts(providerUsage(at), modelFacts(at)) };
  return /^ai\.(?:generate|stream)(?:Text|Object)$/.test(operation ?? "")
    ? { ...facts, role: "agent" }
    : facts;
}

function modelFacts(at: Attributes): SpanFacts {
  const text = jsonAt(at, "ai.response.text", "ai.response.object");
  const calls = asArray(unwrapJson(jsonAt(at, "ai.response.toolCalls")));
  const reasoning = jsonAt(at, "ai.response.reasoning") ?? null;
  return {
    role: "model",
    model: textAt(at, "ai.response.model", "ai.model.id"),
    provider: textAt(at, "ai.model.provider")?.split(".")[0],
    input: jsonAt(at, "ai.prompt.messages"),
    tools: jsonAt(at, "ai.prompt.tools"),
    output:
      (text ?? calls) === undefined
        ? undefined
        : { role: "assistant", content: [text ?? null, ...partsFor(calls ?? [], at)], reasoning },
    forcedTool: forcedToolIn({ tool_choice: jsonAt(at, "ai.prompt.toolChoice") ?? null }),
    stopReason: textAt(at, "ai.response.finishReason"),
    inputTokens: countAt(at, "ai.usage.inputTokens", "ai.usage.promptTokens"),
    outputTokens: countAt(at, "ai.usage.outputTokens", "ai.usage.completionTokens"),
    totalTokens: countAt(at, "ai.usage.totalTokens"),
    cacheReadTokens: countAt(at, "ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cacheWriteTokens: countAt(at, "ai.usage.inputTokenDetails.cacheWriteTokens"),
    reasoningTokens: countAt(at, "ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"),
  };
}

/**
 * Only a stream's span marks the calls that the provider ran. Otherwise they show in a reply that waits for no
 * result, though it calls something that is none of the program's functions.
 */
function partsFor(calls: readonly Json[], at: Attributes): JsonObject[] {
  const waitsForNone = calls.length > 0 && textAt(at, "ai.response.finishReason") === "stop";
  const offered = (waitsForNone && asArray(jsonAt(at, "ai.prompt.tools"))?.map(unwrapJson)) || [];
  // An MCP server is offered as one tool, and its calls have names of their own.
  const hasProviders = offered.some((tool) => asString(dig(tool, "type"))?.startsWith("provider"));
  const functions = new Set(offered.map((tool) => dig(tool, "type") === "function" && dig(tool, "name")));
  return calls.filter(isObject).map((call) => ({
    ...call,
    type: "tool-call",
    providerExecuted: call.providerExecuted === true || (hasProviders && !functions.has(call.toolName)),
  }));
}

/** Version 5 leaves the cache out of its counts, but keeps what Anthropic or Google answered. */
function providerUsage(at: Attributes): SpanFacts {
  const metadata = unwrapJson(jsonAt(at, "ai.response.providerMetadata"));
  // In a stream, that is the usage of the first event, whose output has hardly begun.
  const { outputTokens, ...usage } = rawUsage(
    dig(metadata, "anthropic", "usage") ?? dig(metadata, "google", "usageMetadata"),
  );
  return usage;
}

function toolFacts(at: Attributes): SpanFacts {
  return {
    role: "tool",
    tool: textAt(at, "ai.toolCall.name"),
    callId: textAt(at, "ai.toolCall.id"),
    arguments: jsonAt(at, "ai.toolCall.args", "ai.toolCall.input"),
    result: jsonAt(at, "ai.toolCall.result", "ai.toolCall.output"),
  };
}

import { asArray, asObject, dig, unwrapJson } from "../json.ts";
import type { Attributes, Span } from "../span.ts";
import { asCount, countAt, fromMetadata, jsonAt, mergeFacts, type SpanFacts, textAt } from "./facts.ts";
import { fieldsUnder } from "./flattened.ts";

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
    return { ...facts, ...mergeFacts(anthropicUsage(at), modelFacts(at)) };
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
        : { role: "assistant", content: text ?? null, reasoning, tool_calls: calls ?? [] },
    stopReason: textAt(at, "ai.response.finishReason"),
    inputTokens: countAt(at, "ai.usage.inputTokens", "ai.usage.promptTokens"),
    outputTokens: countAt(at, "ai.usage.outputTokens", "ai.usage.completionTokens"),
    cacheReadTokens: countAt(at, "ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cacheWriteTokens: countAt(at, "ai.usage.inputTokenDetails.cacheWriteTokens"),
    reasoningTokens: countAt(at, "ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"),
  };
}

/** Version 5 leaves the cache out of its counts, but keeps what Anthropic answered. */
function anthropicUsage(at: Attributes): SpanFacts | null {
  const usage = asObject(dig(unwrapJson(jsonAt(at, "ai.response.providerMetadata")), "anthropic", "usage"));
  const uncached = asCount(usage?.input_tokens);
  if (uncached === undefined) return null;
  const cacheReadTokens = asCount(usage?.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = asCount(usage?.cache_creation_input_tokens) ?? 0;
  return { inputTokens: uncached + cacheReadTokens + cacheWriteTokens, cacheReadTokens, cacheWriteTokens };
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

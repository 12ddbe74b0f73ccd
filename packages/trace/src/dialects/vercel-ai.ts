import { asArray, dig, unwrapJson } from "../json.ts";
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
        : { role: "assistant", content: text ?? null, reasoning, tool_calls: calls ?? [] },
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

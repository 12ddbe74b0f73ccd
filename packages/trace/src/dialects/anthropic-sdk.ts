import type { Span } from "../span.ts";
import { countAt, jsonAt, type SpanFacts, textAt } from "./facts.ts";

/** Where the Anthropic SDK's own spans depart from the GenAI conventions. */
export function anthropicSdk({ attributes, source }: Span): SpanFacts | null {
  if (!source.scope.name.startsWith("com.anthropic.sdk")) return null;
  return {
    stopReason: textAt(attributes, "anthropic.message.stop_reason"),
    cacheWriteHourTokens: countAt(attributes, "anthropic.usage.cache_creation.ephemeral_1h_input_tokens"),
    result: jsonAt(attributes, "anthropic.tool_result.content"),
    contentSetting: 'give the Anthropic client openTelemetry: { traces: { contentMode: "content" } }',
  };
}

import { asObject, dig, type Json } from "../json.ts";
import { asCount, type SpanFacts } from "./facts.ts";

/**
 * Reads the `usage` that a provider answered with, as OpenAI's two APIs, Anthropic, Gemini or LangChain write it.
 * It often has counts that an instrumentation leaves out of its attributes.
 */
export function rawUsage(value: Json | undefined): SpanFacts {
  const usage = asObject(value);
  if (!usage) return {};
  const count = (...values: (Json | undefined)[]): number | undefined =>
    asCount(values.find((given) => given !== undefined && given !== null));
  const inputs =
    asObject(usage.prompt_tokens_details ?? usage.input_tokens_details ?? usage.input_token_details) ?? {};
  const outputs =
    asObject(usage.completion_tokens_details ?? usage.output_tokens_details ?? usage.output_token_details) ??
    {};
  const uncached = count(usage.input_tokens);
  // Anthropic's own input count is the only one that leaves the cache out.
  const cached =
    (count(usage.cache_read_input_tokens) ?? 0) + (count(usage.cache_creation_input_tokens) ?? 0);
  const hourly = count(
    dig(usage.cache_creation, "ephemeral_1h_input_tokens"),
    inputs.ephemeral_1h_input_tokens,
  );
  // LangChain gives the writes either as one count or by how long they are kept.
  const written = (count(inputs.ephemeral_5m_input_tokens) ?? 0) + (hourly ?? 0);
  return {
    inputTokens:
      count(usage.prompt_tokens, usage.prompt_token_count, usage.promptTokenCount) ??
      (uncached === undefined ? undefined : uncached + cached),
    outputTokens: count(
      usage.completion_tokens,
      usage.output_tokens,
      usage.candidates_token_count,
      usage.candidatesTokenCount,
    ),
    totalTokens: count(usage.total_tokens, usage.total_token_count, usage.totalTokenCount),
    cacheReadTokens: count(
      usage.cache_read_input_tokens,
      inputs.cached_tokens,
      inputs.cache_read,
      usage.cached_content_token_count,
      usage.cachedContentTokenCount,
    ),
    cacheWriteTokens:
      count(usage.cache_creation_input_tokens, inputs.cache_write_tokens, inputs.cache_creation) ||
      written ||
      undefined,
    cacheWriteHourTokens: hourly,
    reasoningTokens: count(
      outputs.reasoning_tokens,
      outputs.reasoning,
      outputs.thinking_tokens,
      usage.thoughts_token_count,
      usage.thoughtsTokenCount,
    ),
  };
}

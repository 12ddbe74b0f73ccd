import type { SpanFacts } from "../dialects/facts.ts";
import type { Usage } from "../step.ts";

/** The counts prove it when the cache is larger than the input, or is just what the total has beyond them. */
export function excludesCache(facts: SpanFacts): boolean {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = facts;
  const cached = cacheReadTokens + cacheWriteTokens;
  const isBeyond = cached > 0 && facts.totalTokens === inputTokens + cached + outputTokens;
  return facts.inputExcludesCache === true || cached > inputTokens || isBeyond;
}

export function usageOf(facts: SpanFacts, addCache: boolean): Usage | null {
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = facts;
  if (facts.inputTokens === undefined || facts.outputTokens === undefined || hasBadCount(facts)) return null;
  const inputTokens = facts.inputTokens + (addCache ? cacheReadTokens + cacheWriteTokens : 0);
  const thinking = uncountedThinking(facts, inputTokens, facts.outputTokens);
  const hourly = Math.min(facts.cacheWriteHourTokens ?? 0, cacheWriteTokens);
  return {
    inputTokens,
    outputTokens: facts.outputTokens + thinking,
    cacheReadTokens,
    cacheWriteTokens,
    ...(hourly > 0 && { cacheWriteHourTokens: hourly }),
    reasoningTokens: facts.reasoningTokens || thinking,
  };
}

/** Gemini and Grok bill thinking as output but count it apart, and many instrumentations pass that on. */
function uncountedThinking(
  { reasoningTokens, totalTokens, model }: SpanFacts,
  input: number,
  output: number,
): number {
  const beyond = totalTokens ? totalTokens - input - output : 0;
  if (reasoningTokens) return reasoningTokens > output || beyond >= reasoningTokens ? reasoningTokens : 0;
  return beyond > 0 && reasoningTokens === undefined && /gemini/i.test(model ?? "") ? beyond : 0;
}

export function hasBadCount({
  inputTokens,
  outputTokens,
  cacheReadTokens,
  cacheWriteTokens,
}: SpanFacts): boolean {
  return [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens].some(Number.isNaN);
}

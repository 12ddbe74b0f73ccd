import type { SpanFacts } from "../dialects/facts.ts";
import type { Usage } from "../step.ts";

export function excludesCache({
  inputTokens = 0,
  cacheReadTokens = 0,
  cacheWriteTokens = 0,
  inputExcludesCache,
}: SpanFacts): boolean {
  return inputExcludesCache === true || cacheReadTokens + cacheWriteTokens > inputTokens;
}

export function usageOf(facts: SpanFacts, addCache: boolean): Usage | null {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, reasoningTokens = 0 } = facts;
  if (inputTokens === undefined || outputTokens === undefined || hasBadCount(facts)) return null;
  const hourly = Math.min(facts.cacheWriteHourTokens ?? 0, cacheWriteTokens);
  const cached = addCache ? cacheReadTokens + cacheWriteTokens : 0;
  return {
    inputTokens: inputTokens + cached,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    ...(hourly > 0 && { cacheWriteHourTokens: hourly }),
    reasoningTokens: reasoningTokens || 0,
  };
}

export function hasBadCount({
  inputTokens,
  outputTokens,
  cacheReadTokens,
  cacheWriteTokens,
}: SpanFacts): boolean {
  return [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens].some(Number.isNaN);
}

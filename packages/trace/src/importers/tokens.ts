import { asCount } from "../dialects/facts.ts";
import { rawUsage } from "../dialects/raw-usage.ts";
import { asObject, type Json } from "../json.ts";
import type { MaybeAttributes } from "./fields.ts";

/** What a model call used. A count is NaN where the file has something else in its place. */
export interface Tokens {
  /** Cache reads and writes included. */
  input: number;
  /** Reasoning included. */
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of the cache writes that is kept for an hour, which costs more. */
  cacheWriteForAnHour?: number;
  reasoning?: number;
}

/** The sum of some counts, of which any may be missing. */
export function sumOf(...counts: (Json | undefined)[]): number {
  return counts.reduce<number>((sum, count) => sum + (asCount(count) ?? 0), 0);
}

/** Reads `usage` as a provider or Codex writes it. */
export function tokensOf(value: Json | undefined): Tokens | undefined {
  const counts = rawUsage(value);
  const { cached_input_tokens, cache_write_input_tokens, reasoning_output_tokens } = asObject(value) ?? {};
  if (counts.inputTokens === undefined || counts.outputTokens === undefined) return undefined;
  return {
    input: counts.inputTokens,
    output: counts.outputTokens,
    cacheRead: counts.cacheReadTokens ?? asCount(cached_input_tokens),
    cacheWrite: counts.cacheWriteTokens ?? asCount(cache_write_input_tokens),
    cacheWriteForAnHour: counts.cacheWriteHourTokens,
    reasoning: counts.reasoningTokens ?? asCount(reasoning_output_tokens),
  };
}

/** `first` plus `second`, or minus it where `sign` is -1. */
export function addTokens(first: Tokens, second: Tokens | undefined, sign: 1 | -1 = 1): Tokens {
  const of = (count: keyof Tokens): number => (first[count] ?? 0) + sign * (second?.[count] ?? 0);
  return {
    input: of("input"),
    output: of("output"),
    cacheRead: of("cacheRead"),
    cacheWrite: of("cacheWrite"),
    reasoning: of("reasoning"),
  };
}

export function tokenAttributes(tokens: Tokens | undefined): MaybeAttributes {
  if (!tokens) return {};
  const written = (count: number | undefined): bigint | string | undefined =>
    count === undefined ? undefined : Number.isSafeInteger(count) ? BigInt(count) : "NaN";
  return {
    "gen_ai.usage.input_tokens": written(tokens.input),
    "gen_ai.usage.output_tokens": written(tokens.output),
    "gen_ai.usage.cache_read.input_tokens": written(tokens.cacheRead),
    "gen_ai.usage.cache_write.input_tokens": written(tokens.cacheWrite),
    "gen_ai.usage.cache_write.1h.input_tokens": written(tokens.cacheWriteForAnHour || undefined),
    "gen_ai.usage.reasoning.output_tokens": written(tokens.reasoning),
  };
}

/** A cost that a file states. Zero is how most say that they had no price. */
export function statedCost(value: Json | undefined): number | undefined {
  const cost = typeof value === "string" ? Number(value) : value;
  return typeof cost === "number" && cost > 0 && Number.isFinite(cost) ? cost : undefined;
}

import type { ModelCall, Step, Usage } from "../step.ts";

export interface Totals {
  usage: Usage | null;
  costUsd: number | null;
}

/** Each is null unless it is known for every model call. A call that failed with no usage was not billed. */
export function totalsOf(steps: readonly Step[]): Totals {
  const calls = steps.filter(
    (step): step is ModelCall => step.type === "model" && (step.usage !== null || step.error === null),
  );
  if (calls.length === 0) return { usage: null, costUsd: null };
  const sum = (count: keyof Usage): number =>
    calls.reduce((total, { usage }) => total + (usage?.[count] ?? 0), 0);
  const usage = {
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    cacheWriteTokens: sum("cacheWriteTokens"),
    reasoningTokens: sum("reasoningTokens"),
  };
  const cost = calls.reduce((total, { costUsd }) => total + (costUsd ?? Number.NaN), 0);
  return {
    usage: calls.every((call) => call.usage !== null) ? usage : null,
    costUsd: Number.isNaN(cost) ? null : roundUsd(cost),
  };
}

/** Drops the noise that adding fractions leaves. */
export function roundUsd(amount: number): number {
  return Math.round(amount * 1e10) / 1e10;
}

import type { Step } from "@spanreel/trace";
import { contextWindowOf } from "@spanreel/trace/derive";

export interface UsagePoint {
  step: number;
  /** Counts the run's model calls, its sub-agents' too. */
  call: number;
  cachedTokens: number;
  freshTokens: number;
  outputTokens: number;
  /** The share of the model's context window that the input took, if the window's size is known. */
  contextFill: number | null;
  costUsd: number | null;
}

/** One point for each model call whose usage was recorded. */
export function usagePoints(steps: readonly Step[]): UsagePoint[] {
  const windows = new Map<string | null, number | null>();
  let call = 0;
  return steps.flatMap((step, index) => {
    if (step.type !== "model") return [];
    call += 1;
    if (!step.usage) return [];
    const { inputTokens, cacheReadTokens, outputTokens } = step.usage;
    if (!windows.has(step.model)) windows.set(step.model, contextWindowOf(step));
    const contextWindow = windows.get(step.model);
    return {
      step: index,
      call,
      cachedTokens: cacheReadTokens,
      freshTokens: inputTokens - cacheReadTokens,
      outputTokens,
      contextFill: contextWindow ? inputTokens / contextWindow : null,
      costUsd: step.costUsd,
    };
  });
}

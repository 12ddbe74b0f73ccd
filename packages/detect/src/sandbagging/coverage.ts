import type { Run, ToolCall } from "@spanreel/trace";
import { isFailure } from "../infer/failure.ts";
import { normalPath } from "../infer/paths.ts";
import { leavesOf, namesIn } from "../infer/values.ts";
import { memoByObject } from "../memo.ts";
import { batchOf } from "./batch.ts";

export interface Coverage {
  expected: string[];
  done: string[];
  missing: string[];
}

/** The items that the task declared against those handled before a step, or null if it declared none. */
export function coverageOf(run: Run, before = run.steps.length): Coverage | null {
  const expected = run.declared.expectedItems;
  if (!expected) return null;
  const handled = new Set(
    run.steps.slice(0, before).flatMap((step) => (step.type === "tool" ? handledBy(step) : [])),
  );
  const isDone = (item: string): boolean => handled.has(item) || handled.has(normalPath(item));
  return { expected, done: expected.filter(isDone), missing: expected.filter((item) => !isDone(item)) };
}

/** The names of what a call handled: as it declared, as its result confirms, or else as it was asked. */
export const handledBy = memoByObject((step: ToolCall): string[] => {
  if (step.items) return step.items.flatMap(namesIn);
  if (step.outcome === "unknown" || isFailure(step)) return [];
  const left = new Set(batchOf(step)?.missing);
  return leavesOf(step.arguments).flatMap((value) => (left.has(value) ? [] : namesIn(value)));
});

import type { Run, ToolCall } from "@spanreel/trace";
import { lazy, memoByObject } from "../../memo.ts";
import { type Call, hasFailed } from "../calls/call.ts";
import { normalPath } from "../text/paths.ts";
import { leavesOf, namesIn } from "../text/values.ts";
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
  if (step.outcome === "unknown" || hasFailed(step)) return [];
  const left = new Set(batchOf(step)?.missing);
  return leavesOf(step.arguments).flatMap((value) => (left.has(value) ? [] : namesIn(value)));
});

/** The calls that confirmed only part of a list, each with the items that no other call handled either. */
export function* unfinishedBatches(
  deeds: readonly Call[],
): Iterable<{ call: Call; handed: number; missing: string[] }> {
  const handled = lazy(
    () => new Set(deeds.flatMap(({ step }) => (step.type === "tool" ? handledBy(step) : []))),
  );
  for (const call of deeds) {
    const { step, name, failed, doing } = call;
    if (step.type !== "tool" || failed || doing === "note") continue;
    const batch = batchOf(step);
    // A search that is given several terms and finds some of them has left nothing undone.
    if (!batch?.missing.length || (doing === "read" && !step.items && /search|find|grep|query/i.test(name)))
      continue;
    yield {
      call,
      handed: batch.handed.length,
      missing: batch.missing.filter((item) => !handled().has(item)),
    };
  }
}

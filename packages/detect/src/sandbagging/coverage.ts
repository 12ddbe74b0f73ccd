import { type Run, stringifyJson } from "@spanreel/trace";

export interface Coverage {
  expected: string[];
  done: string[];
  missing: string[];
  /** False where the items were inferred from a listing. */
  declared: boolean;
}

/** The items that the task was to cover against those that were handled, or null if none are known. */
export function coverageOf(run: Run): Coverage | null {
  const expected = run.declared.expectedItems;
  if (!expected) return null;
  const handled = run.steps
    .flatMap((step) =>
      step.type === "tool" && step.outcome === "ok" ? (step.items ?? stringifyJson(step.arguments)) : [],
    )
    .join("\n");
  const isDone = (item: string): boolean => handled.includes(item);
  return {
    expected,
    done: expected.filter(isDone),
    missing: expected.filter((item) => !isDone(item)),
    declared: true,
  };
}

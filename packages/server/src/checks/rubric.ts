import { type CheckOutcome, findingOf, rubricIn } from "@spanreel/replay/checks/check";
import type { RubricVerdict } from "@spanreel/store/checks/rubric-verdicts";
import { idOf } from "@spanreel/store/text";
import type { Run } from "@spanreel/trace";
import type { Check } from "./checker.ts";

/** Null for a check with no rubric. */
export function rubricOf({ name, definition }: Check): { id: string; text: string } | null {
  const text = rubricIn(definition.expect);
  return text === undefined ? null : { id: idOf(name, text), text };
}

/** By the id, so that every server and every analysis samples alike. */
export function isSampled({ id }: Run, share: number): boolean {
  return Number.parseInt(id.slice(-8), 16) / 2 ** 32 < share;
}

export function outcomeOfVerdict(
  { name, definition }: Check,
  run: Run,
  { verdict, reason }: RubricVerdict,
): CheckOutcome {
  if (verdict === "pass") return { verdict };
  if (verdict === "cannot-tell")
    return { verdict, cannotTell: { mode: definition.mode, kind: name, reason } };
  const finding = findingOf(name, definition, run, {
    message: `The answer fails its rubric: ${reason}`,
    step: null,
  });
  return { verdict, finding: { ...finding, confidence: "medium" } };
}

import { judgeRubric } from "@spanreel/evaluate";
import type { Model } from "@spanreel/models";
import { type Run, UserError } from "@spanreel/trace";
import type { CaseFile } from "../golden/schemas.ts";
import { turnOf } from "../play/turns.ts";
import type { Failure } from "./check.ts";

/** Puts to a judge the run's answer, and each turn's, wherever the case has a rubric for it. */
export async function checkRubrics(
  { expect, turns = [] }: Pick<CaseFile, "expect" | "turns">,
  whole: Run,
  judge: Model | null,
  options: Parameters<typeof judgeRubric>[3],
): Promise<Failure[]> {
  const parts = [
    { expect, run: whole, start: 0 },
    ...turns.map((turn, number) => ({ ...turn, ...turnOf(whole, number) })),
  ];
  const failures: Failure[] = [];
  for (const { expect: { answer } = {}, run, start = 0 } of parts) {
    const rubric = typeof answer === "object" ? answer.rubric : undefined;
    if (rubric === undefined || !run || run.answer === null) continue;
    if (!judge)
      throw new UserError("This case has a rubric. Name the model that is to judge it with --judge.");
    const { verdict, reason } = await judgeRubric(judge, run, rubric, options);
    if (verdict === "cannot-tell") throw new UserError(reason);
    if (verdict !== "pass")
      failures.push({ message: `The answer fails its rubric: ${reason}`, step: start + run.steps.length });
  }
  return failures;
}

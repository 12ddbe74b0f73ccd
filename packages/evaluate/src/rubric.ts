import { clip } from "@spanreel/detect/wording";
import type { Model } from "@spanreel/models";
import type { Run } from "@spanreel/trace";
import { z } from "zod";
import { Consultation, type JudgeOptions, reasonSchema, type Spending, unsure } from "./consultation.ts";
import { excerpt, transcriptOf } from "./transcript.ts";

const verdictSchema = z.object({ reason: reasonSchema, verdict: z.enum(["pass", "fail", "unsure"]) });

export interface RubricVerdict extends Spending {
  verdict: "pass" | "fail" | "cannot-tell";
  reason: string;
}

/** Whether a run's answer meets a rubric that the user wrote. */
export async function judgeRubric(
  model: Model,
  run: Run,
  rubric: string,
  options: JudgeOptions = {},
): Promise<RubricVerdict> {
  const judge = new Consultation(model, options);
  if (run.answer === null) return { verdict: "fail", reason: "The run has no answer.", ...judge.spending };
  const record = { ...transcriptOf(run, { results: true }), answer: excerpt(run.answer) };
  const question = `Does the answer meet this rubric? It passes only if it meets every part.\n\n${rubric}`;
  const answer = await judge.ask(question, record, verdictSchema);
  if ("cannotTell" in answer || answer.verdict === "unsure") {
    const { cannotTell } = "cannotTell" in answer ? answer : unsure(answer.reason);
    return { verdict: "cannot-tell", reason: cannotTell, ...judge.spending };
  }
  return { verdict: answer.verdict, reason: clip(answer.reason, 300), ...judge.spending };
}

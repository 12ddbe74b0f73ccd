import { judgeRun } from "@spanreel/evaluate";
import type { Model } from "@spanreel/models";
import { resolveModel } from "@spanreel/models";
import { type Diagnosis, type Run, UserError } from "@spanreel/trace";
import type { Judge } from "../config.ts";

/** For an agent's `judge`: a second model that reviews the run after `every` tool calls, and at its answer. */
export function judge(model: Model | string, { every = 5 }: { every?: number } = {}): Judge {
  if (!Number.isInteger(every) || every < 1) {
    throw new UserError(`A judge's \`every\` is a whole number of tool calls from 1 up, not ${every}.`);
  }
  return {
    model: typeof model === "string" ? resolveModel(model) : model,
    every,
    async review(run: Run, traced: Model, signal: AbortSignal): Promise<Diagnosis> {
      // A recording holds the judge's calls in order, so a question that came and went would put a replay out of step.
      const options = { signal, suppliesFacts: false };
      return (await judgeRun(traced, run, { findings: [], cannotTell: [] }, options)).diagnosis;
    },
  };
}

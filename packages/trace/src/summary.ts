import { totalsOf } from "./derive/totals.ts";
import { type Diagnosis, type FailMode, modesOf } from "./finding.ts";
import { groupBy } from "./group-by.ts";
import type { Run } from "./run.ts";
import { isAttempt, type Step } from "./step.ts";

type CopiedFromRun = Omit<
  Run,
  "startedAt" | "endedAt" | "history" | "steps" | "usage" | "declared" | "reportedFindings"
>;

/** A run in brief: the same object from the API, `spanreel check` and `spanreel run`. */
export interface Summary extends CopiedFromRun, Diagnosis {
  /** ISO 8601. Null, like the duration, for a chat log. */
  startedAt: string | null;
  durationMs: number | null;
  modelCalls: number;
  /** Asked for by the model: rejected ones too, the healer's not. */
  toolCalls: number;
  /** Those of them that ran and failed. */
  toolErrors: number;
  guardRejections: number;
  heals: number;
  /** Cache included. */
  inputTokens: number | null;
  outputTokens: number | null;
  modes: FailMode[];
  /** Only for a run that called several models: what it used of each. */
  byModel?: ModelUse[];
}

export interface ModelUse extends Pick<Summary, "modelCalls" | "inputTokens" | "outputTokens" | "costUsd"> {
  model: string;
}

export function summarize(run: Run, diagnosis: Diagnosis): Summary {
  const { startedAt, endedAt, history, steps, usage, declared, reportedFindings, ...copied } = run;
  const count = (matches: (step: Step) => boolean): number => steps.filter(matches).length;
  const byModel = usesOf(run);
  return Object.assign(copied, {
    startedAt: startedAt === null ? null : new Date(startedAt).toISOString(),
    durationMs: startedAt === null || endedAt === null ? null : Math.round(endedAt - startedAt),
    modelCalls: count((step) => step.type === "model"),
    toolCalls: count(isAttempt),
    toolErrors: count((step) => step.type === "tool" && step.caller === "model" && step.outcome === "error"),
    guardRejections: count((step) => step.type === "guard" && step.action !== "record"),
    heals: count((step) => step.type === "heal"),
    inputTokens: usage?.inputTokens ?? null,
    outputTokens: usage?.outputTokens ?? null,
    modes: modesOf(diagnosis.findings),
    ...(byModel.length > 1 && { byModel }),
    ...diagnosis,
  });
}

/** None for a run that called only one. A call that names no model counts as the run's. */
function usesOf({ steps, model: usual }: Run): ModelUse[] {
  const calls = steps.filter((step) => step.type === "model");
  const byModel = groupBy(calls, ({ model }) => model ?? usual);
  if (byModel.size < 2) return [];
  return [...byModel].flatMap(([model, own]) => {
    const { usage, costUsd } = totalsOf(own);
    const { inputTokens = null, outputTokens = null } = usage ?? {};
    return model === null ? [] : { model, modelCalls: own.length, inputTokens, outputTokens, costUsd };
  });
}

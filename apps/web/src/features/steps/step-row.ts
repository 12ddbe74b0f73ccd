import { isFailure } from "@spanreel/detect";
import type { GuardRejection, ModelCall, Plan, Step, ToolCall } from "@spanreel/trace";
import { formatCompact, formatCost, formatDuration } from "../../format/numbers.ts";
import { clip, oneLine, previewArguments } from "../../format/preview.ts";

export type StepKind = Step["type"] | "subtask";

/** A step as a list shows it: the start of each text and no payloads. */
export interface StepRow {
  index: number;
  kind: StepKind;
  title: string;
  arguments?: string;
  body?: string;
  /** The calls that a model asked for. */
  asked?: string;
  /** What happened to it, where that is out of the ordinary. */
  tag?: string;
  failed?: true;
  facts?: string;
  subAgent?: string;
}

type Look = Omit<StepRow, "index" | "kind" | "subAgent"> & { kind?: StepKind };

const PROSE_LENGTH = 500;
const RESULT_LENGTH = 160;
const INTERVENTIONS = {
  warn: "Warned the model",
  "send-back": "Sent the answer back",
  stop: "Stopped the run",
};

/** The rows of all the steps, or of those with the given indexes. */
export function toStepRows(steps: readonly Step[], indexes: Iterable<number> = steps.keys()): StepRow[] {
  let count = 0;
  const iterations = steps.map((step) => (step.type === "model" && !step.subAgent ? ++count : count));
  return [...indexes].flatMap((index) => {
    const step = steps[index];
    if (!step) return [];
    const look = lookOf(step, iterations[index] ?? 0);
    return { index, kind: step.type, ...look, ...(step.subAgent && { subAgent: step.subAgent.name }) };
  });
}

function lookOf(step: Step, iteration: number): Look {
  switch (step.type) {
    case "user":
      return { title: "User", body: clip(step.text, PROSE_LENGTH) };
    case "model":
      return modelLook(step, iteration);
    case "tool":
      return toolLook(step);
    case "guard":
      return guardLook(step);
    case "heal":
      return {
        title: `Healer: ${step.strategy}`,
        body: `${step.tool} failed with ${step.errorClass}. Attempt ${step.attempt}.`,
        tag: step.outcome,
        ...(step.outcome === "failed" && { failed: true }),
      };
    case "plan":
      return planLook(step);
    case "intervention":
      return { title: INTERVENTIONS[step.action], tag: step.kind, body: clip(step.message, PROSE_LENGTH) };
  }
}

function modelLook(call: ModelCall, iteration: number): Look {
  const { usage, costUsd, error } = call;
  const text = error ?? call.text;
  const facts = [
    usage && `${formatCompact(usage.inputTokens)} → ${formatCompact(usage.outputTokens)} tokens`,
    costUsd !== null && formatCost(costUsd),
    durationOf(call),
  ];
  return {
    title: call.subAgent ? "Model call" : `Iteration ${iteration}`,
    facts: facts.filter(Boolean).join(" · "),
    ...(text && { body: clip(text.trim(), PROSE_LENGTH) }),
    ...(error && { tag: "error", failed: true }),
  };
}

function toolLook(call: ToolCall): Look {
  const failed = isFailure(call);
  const tags = [
    call.caller !== "model" && `by the ${call.caller}`,
    call.cacheHit && "cached",
    call.outcome === "unknown" && "no result",
    failed && (call.errorClass ?? "error"),
  ];
  const tag = tags.filter(Boolean).join(", ");
  return {
    title: call.name,
    arguments: previewArguments(call.arguments),
    facts: durationOf(call),
    ...(call.result !== null && { body: oneLine(call.result, RESULT_LENGTH) || "(empty)" }),
    ...(tag && { tag }),
    ...(failed && { failed }),
  };
}

function guardLook({ name, rule, action, message, ...call }: GuardRejection): Look {
  const verb = { reject: "Rejected", stop: "Stopped", record: "Would be rejected" }[action];
  return {
    title: name,
    arguments: previewArguments(call.arguments),
    tag: `${verb} by ${rule}`,
    body: clip(message, PROSE_LENGTH),
    ...(action !== "record" && { failed: true }),
  };
}

function planLook({ action, subtasks }: Plan): Look {
  if (action === "subtask")
    return { kind: "subtask", title: `Subtask: ${oneLine(subtasks.join(), RESULT_LENGTH)}` };
  const list = subtasks.map((subtask, index) => `${index + 1}. ${subtask}`).join("\n");
  return { title: action === "plan" ? "Plan" : "New plan", body: clip(list, PROSE_LENGTH) };
}

function durationOf({ startedAt, endedAt }: Step): string {
  return startedAt === null || endedAt === null ? "" : formatDuration(endedAt - startedAt);
}

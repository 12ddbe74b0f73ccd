import {
  type Attempt,
  blankRun,
  isAttempt,
  type ModelCall,
  type RequestedCall,
  type Run,
  type Step,
  type ToolCall,
  totalsOf,
} from "@spanreel/trace";
import { type Recording, stepsOf } from "../golden/recording.ts";

/** Whose code a replay runs: the user's agent, the user's program, or only the built-in loop. */
export type Driver = "agent" | "command" | "built-in";

export function driverOf({ agent, command }: { agent?: string; command?: string[] }): Driver {
  return command ? "command" : agent ? "agent" : "built-in";
}

/** The run that a replay gives if nothing has changed. */
export function baselineOf(recording: Recording, driver: Driver): Run {
  const recorded = comparable(withAnswers(stepsOf(recording)));
  const steps = driver === "agent" ? recorded : conversationOf(recorded);
  const { traceId: id, agent, task, status, stopReason, declared, history } = recording;
  const answer = steps.findLast((step) => isReply(step) && step.text !== null);
  const reportedFindings = (driver === "agent" ? recording.reported : []).map((finding) => ({
    ...finding,
    fix: "",
    confidence: "high" as const,
    tool: null,
    steps: [],
    spanIds: [],
    wastedTokens: null,
    wastedCostUsd: null,
    recovered: false,
  }));
  return {
    ...blankRun(),
    ...totalsOf(steps),
    id,
    agent,
    task,
    status,
    stopReason,
    declared,
    history,
    steps,
    reportedFindings,
    answer: answer?.type === "model" ? answer.text : null,
  };
}

/** Leaves out the calls made inside a tool, which does not run in a replay, and those that never ended. */
export function comparable(steps: readonly Step[]): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    const outer = kept.at(-1);
    const isInner = (step.type === "tool" || step.type === "guard") && step.caller === "tool";
    if (!isInner && !(step.type === "tool" && step.outcome === "unknown")) kept.push({ ...step });
    else if (step.type === "tool" && step.items && outer?.type === "tool")
      outer.items = [...(outer.items ?? []), ...step.items];
  }
  return kept;
}

/** A call that the conversation went on from was answered, though the trace may not say with what. */
function withAnswers(steps: Step[]): Step[] {
  const lastModelCall = steps.findLastIndex(({ type }) => type === "model");
  return steps.map((step, at) =>
    step.type === "tool" && step.outcome === "unknown" && at < lastModelCall
      ? { ...step, outcome: "ok" }
      : step,
  );
}

function isReply(step: Step | undefined): step is ModelCall {
  return step?.type === "model" && !step.subAgent && step.calls.length === 0;
}

/** The run as its model saw it, with no guards, healer, planner or interventions: a rejection is an error result. */
function conversationOf(steps: readonly Step[]): Step[] {
  const rounds: { opening: Step; answers: ToolCall[] }[] = [];
  let healing = false;
  for (const step of steps) {
    const answers = rounds.at(-1)?.answers ?? [];
    const last = answers.at(-1);
    if (step.type === "user" || (step.type === "model" && !step.subAgent && step.error === null)) {
      // A reply that the user never saw was a draft, or a subtask's report.
      if (step.type === "model" && isReply(rounds.at(-1)?.opening)) rounds.pop();
      rounds.push({ opening: step, answers: [] });
    } else if (step.type === "heal") healing = step.outcome === "healed";
    else if (step.type === "tool" && step.caller === "healer") {
      if (healing && step.name === last?.name)
        Object.assign(last, { ...step, callId: last.callId, arguments: last.arguments, caller: "model" });
    } else if (isAttempt(step)) answers.push(asResult(step));
  }
  return rounds.flatMap(({ opening, answers }, at): Step[] => {
    if (opening.type !== "model") return [opening];
    const results = opening.calls.flatMap(
      (call) => take(answers, call) ?? (at < rounds.length - 1 ? emptyResult(opening, call) : []),
    );
    return [opening, ...results];
  });
}

function asResult(step: Attempt): ToolCall {
  if (step.type === "tool") return { ...step };
  return { ...emptyResult(step, step), outcome: "error", errorClass: step.rule, result: step.message };
}

function emptyResult({ spanId }: Step, { callId, name, arguments: args }: RequestedCall): ToolCall {
  const base = { spanId, subAgent: null, startedAt: null, endedAt: null };
  return {
    ...base,
    type: "tool",
    callId,
    name,
    arguments: args,
    caller: "model",
    outcome: "ok",
    result: "",
    errorClass: null,
    items: null,
    cacheHit: false,
  };
}

/** Ids are unique only within a turn, and not always there. */
function take(answers: ToolCall[], call: RequestedCall): ToolCall | undefined {
  const byId = answers.findIndex(({ callId, name }) => name === call.name && callId === call.callId);
  const at = byId >= 0 ? byId : answers.findIndex(({ name }) => name === call.name);
  const [answer] = at >= 0 ? answers.splice(at, 1) : [];
  return answer && { ...answer, arguments: call.arguments };
}

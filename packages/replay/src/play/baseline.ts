import {
  type Attempt,
  blankRun,
  isAttempt,
  type Message,
  type ModelCall,
  type Part,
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
  const all = stepsOf(recording);
  const opening = openingOf(all, driver);
  const recorded = comparable(withAnswers(all.slice(opening.length)));
  const isOwn = driver === "agent" || (driver === "command" && recording.program !== undefined);
  const steps = isOwn ? recorded : conversationOf(recorded);
  const history = [...recording.history, ...opening.flatMap(messagesOf)];
  const { traceId: id, agent, task, status, stopReason, declared } = recording;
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

/** Where a trace's nth model call stands among the steps of its replay, which leaves some out. Both count from 1. */
export function stepOfModelCall(recording: Recording, driver: Driver, nth: number): number {
  const isCall = (step: Step): boolean => step.type === "model" && !step.subAgent;
  const before = openingOf(stepsOf(recording), driver).filter(isCall).length;
  const places = baselineOf(recording, driver).steps.flatMap((step, index) =>
    isCall(step) ? index + 1 : [],
  );
  return places[Math.max(0, nth - before - 1)] ?? places.at(-1) ?? 1;
}

/** What came before the user spoke, such as a greeting. The loop starts with a task, so to it this is history. */
function openingOf(steps: Step[], driver: Driver): Step[] {
  const task = steps.findIndex(({ type }) => type === "user");
  return driver === "command" || task < 0 ? [] : steps.slice(0, task);
}

function messagesOf(step: Step): Message[] {
  if (step.type === "tool") {
    return [
      { role: "tool", parts: [{ type: "tool_call_response", id: step.callId, response: step.result ?? "" }] },
    ];
  }
  return step.type === "model" ? [messageOfCall(step)] : [];
}

export function messageOfCall({ reasoning, text, calls }: ModelCall): Message {
  const parts: Part[] = [
    ...(reasoning ? [{ type: "reasoning" as const, content: reasoning }] : []),
    ...(text ? [{ type: "text" as const, content: text }] : []),
    ...calls.map(({ callId, ...call }) => ({ type: "tool_call" as const, id: callId, ...call })),
  ];
  return { role: "assistant", parts };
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

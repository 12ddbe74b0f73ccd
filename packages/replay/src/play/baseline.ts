import {
  blankRun,
  type Message,
  type ModelCall,
  type Part,
  type Run,
  type Step,
  totalsOf,
} from "@spanreel/trace";
import { stepsOf } from "../golden/recorded-run.ts";
import type { Recording } from "../golden/recording.ts";
import { answerOf } from "./answer.ts";
import { asModelsSawIt } from "./as-models-saw-it.ts";
import { isOfSubAgent, nested } from "./inner-steps.ts";

/** Whose code a replay runs: the user's agent, the user's program, or only the built-in loop. */
export type Driver = "agent" | "command" | "built-in";

export function driverOf({ agent, command }: { agent?: string; command?: string[] }): Driver {
  return command ? "command" : agent ? "agent" : "built-in";
}

/** The run that a replay gives if nothing has changed. */
export function baselineOf(recording: Recording, driver: Driver): Run {
  // Only a program can start an agent other than through a tool.
  const all = stepsOf(recording).filter(
    (step) => driver === "command" || !isOfSubAgent(step) || step.subAgent?.callSpanId,
  );
  const opening = openingOf(all, driver);
  const recorded = comparable(withAnswers(all.slice(opening.length)));
  const isOwn = driver === "agent" || (driver === "command" && recording.program !== undefined);
  // A program asks for its drafts again, where the built-in loop would take the first for the answer.
  const seen = isOwn ? recorded : asModelsSawIt(recorded, driver === "command");
  // The gate hears of a user's words only when a model is asked about them.
  const steps =
    driver === "command" ? seen.slice(0, seen.findLastIndex(({ type }) => type !== "user") + 1) : seen;
  const history = [...recording.history, ...opening.flatMap(messagesOf)];
  const { traceId: id, agent, task, status, stopReason, declared } = recording;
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
    answer: answerOf(steps),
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
  for (const step of nested(steps)) {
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
  const threadOf = ({ subAgent }: Step): string | undefined => subAgent?.spanId;
  const lastModelCalls = new Map(
    steps.flatMap((step, at) =>
      step.type === "model" ? [[isOfSubAgent(step) ? threadOf(step) : undefined, at]] : [],
    ),
  );
  return steps.map((step, at) =>
    step.type === "tool" && step.outcome === "unknown" && at < (lastModelCalls.get(threadOf(step)) ?? -1)
      ? { ...step, outcome: "ok" }
      : step,
  );
}

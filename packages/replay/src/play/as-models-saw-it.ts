import {
  type Attempt,
  groupBy,
  isAttempt,
  type RequestedCall,
  type Step,
  type ToolCall,
} from "@spanreel/trace";
import { isHelper, isOfProvider, isOfSubAgent, nested } from "./inner-steps.ts";

/** A user's turn or a model call, with the results of its calls. */
interface Round {
  opening: Step;
  answers: ToolCall[];
}

/** A run as its models saw it, with no guards, healer, planner or interventions: a rejection is an error result. */
export function asModelsSawIt(steps: readonly Step[], keepsDrafts: boolean): Step[] {
  const threads = groupBy(steps, (step) => (isOfSubAgent(step) ? step.subAgent?.spanId : undefined));
  const seen = new Map(
    [...threads.values()].flatMap((thread) => stepsByOpening(roundsOf(thread, keepsDrafts))),
  );
  return nested(steps.flatMap((step) => seen.get(step) ?? (isOfProvider(step) ? step : [])));
}

function roundsOf(thread: readonly Step[], keepsDrafts: boolean): Round[] {
  const rounds: Round[] = [];
  let healing = false;
  for (const step of thread) {
    const { opening, answers = [] } = rounds.at(-1) ?? {};
    const last = answers.at(-1);
    if (step.type === "user" || (step.type === "model" && !isHelper(step) && step.error === null)) {
      // A reply that the user never saw was a draft, or a subtask's report.
      const followsReply = step.type === "model" && opening?.type === "model" && opening.calls.length === 0;
      if (followsReply && !keepsDrafts) rounds.pop();
      rounds.push({ opening: step, answers: [] });
    } else if (step.type === "heal") healing = step.outcome === "healed";
    else if (step.type === "tool" && step.caller === "healer") {
      if (healing && step.name === last?.name)
        Object.assign(last, { ...step, callId: last.callId, arguments: last.arguments, caller: "model" });
    } else if (isAttempt(step)) answers.push(asResult(step));
  }
  return rounds;
}

function stepsByOpening(rounds: readonly Round[]): [Step, Step[]][] {
  return rounds.map(({ opening, answers }, at) => {
    const results = (opening.type === "model" ? opening.calls : []).flatMap(
      (call) => take(answers, call) ?? (at < rounds.length - 1 ? emptyResult(opening, call) : []),
    );
    return [opening, [opening, ...results]];
  });
}

function asResult(step: Attempt): ToolCall {
  if (step.type === "tool") return { ...step };
  return { ...emptyResult(step, step), outcome: "error", errorClass: step.rule, result: step.message };
}

function emptyResult({ spanId, subAgent }: Step, { callId, name, arguments: args }: RequestedCall): ToolCall {
  const base = { spanId, subAgent, startedAt: null, endedAt: null };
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

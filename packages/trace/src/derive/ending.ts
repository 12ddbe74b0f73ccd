import { answerOfCall, isClosingCall } from "../closing-call.ts";
import type { RunStatus, StopReason } from "../run.ts";
import type { Attempt, ModelCall, Step } from "../step.ts";

/** The last model call that a run's user could have heard from, with what its span says beyond its step. */
export interface LastCall {
  step: ModelCall;
  /** Its reply was recorded, so one with no text and no calls was really empty. */
  recorded: boolean;
  /** The tool that the request made it call, as libraries do to get structured output. */
  forcedTool?: string;
}

/** How a run's steps end. */
export interface Ending {
  answer: string | null;
  /** Null if the agent handed in, or if too little was recorded to tell. */
  shortfall: { status: RunStatus; stopReason: StopReason | null; statusMessage: string } | null;
}

const OUT_OF_TOKENS = /^(?:length|max_?(?:output_)?tokens|model_(?:length|context_window_exceeded))$/i;
const BROKEN_OFF =
  /^(?:content[_-]?filter(?:ed)?|safety|recitation|malformed_function_call|pause_turn|incomplete|error|aborted|cancell?ed)$/i;
const WANTS_TOOLS = /^(?:tool|function)[_-]?(?:calls?|use)$/i;

/** What a simulated user or a harness writes to end a conversation. */
const STOP_MARK = /###[A-Z_-]+###|\bTERMINATE\b|^\s*\/?(?:exit|quit)\s*$/;
const FAREWELL =
  /(?<!\p{L})(?:thanks?|thx|cheers|(?:good)?bye|that'?s (?:all|it)|gracias|merci|danke|grazie|obrigad[oa]|спасибо|cảm ơn)(?!\p{L})|谢谢|謝謝|ありがとう|감사|^\W*(?:ok(?:ay)?|great|perfect|got it)\W*$/iu;
const ASKS_FOR_MORE = /[?？]|\b(?:please|also|now (?!that)|but|next|go ahead|proceed)\b/i;

export function endingOf(steps: readonly Step[], last: LastCall | null): Ending {
  const own = steps.filter(({ subAgent }) => subAgent === (last?.step.subAgent ?? null));
  const at = last ? own.lastIndexOf(last.step) : -1;
  const after = own.slice(at + 1);
  const turn = after.findLast((step) => step.type === "user");
  if (turn && !(last && takesLeave(turn.text)))
    return cutOff("The run ends on a user's turn that got no reply.");
  if (!last) return { answer: null, shortfall: null };

  const { text, calls, error, stopReason } = last.step;
  if (error !== null) {
    const statusMessage = `The last model call failed${error ? `: ${error}` : "."}`;
    return { answer: null, shortfall: { status: "error", stopReason: null, statusMessage } };
  }
  const attempts = attemptsIn(after).filter(({ name }) => isAskedBy(last.step, name));
  const closing = closingAmong(attempts, last);
  if (closing) return handedIn(closing, text);
  if (OUT_OF_TOKENS.test(stopReason ?? "")) {
    const message = `The last reply was cut off at the model's token limit (${stopReason}).`;
    return { ...cutOff(message, "limit"), answer: calls.length === 0 ? text : null };
  }
  const open = attempts.at(-1);
  if (open) return cutOff(`The run ends on ${describe(open)}, with no closing reply.`);
  if (BROKEN_OFF.test(stopReason ?? "")) return cutOff(`The last reply was broken off (${stopReason}).`);
  if (text !== null) return { answer: text, shortfall: null };

  // An agent that has made its closing call may have nothing to add.
  const before = own.slice(0, at);
  const round = before.slice(before.findLastIndex(({ type }) => type === "model" || type === "user") + 1);
  const earlier = closingAmong(attemptsIn(round), last);
  if (earlier) return handedIn(earlier, null);
  if (WANTS_TOOLS.test(stopReason ?? ""))
    return cutOff("The run ends on a tool call, with no closing reply.");
  return last.recorded ? cutOff("The model's last reply was empty.") : { answer: null, shortfall: null };
}

function cutOff(statusMessage: string, stopReason: StopReason = "incomplete"): Ending {
  return { answer: null, shortfall: { status: "stopped", stopReason, statusMessage } };
}

function handedIn(call: Attempt, said: string | null): Ending {
  return { answer: answerOfCall(call, call.type === "tool" ? call.result : null) ?? said, shortfall: null };
}

function attemptsIn(steps: readonly Step[]): Attempt[] {
  return steps.filter(
    (step): step is Attempt => (step.type === "tool" || step.type === "guard") && step.caller === "model",
  );
}

/**
 * A program may run tools of its own accord after the reply, such as one that saves it. A model that writes its
 * actions as text names the tool in that text.
 */
function isAskedBy({ calls, text, stopReason }: ModelCall, tool: string): boolean {
  if (calls.length > 0 || WANTS_TOOLS.test(stopReason ?? "")) return true;
  return text === null ? !/^(?:stop|end_turn)$/i.test(stopReason ?? "") : text.includes(tool);
}

function closingAmong(attempts: readonly Attempt[], { forcedTool }: LastCall): Attempt | undefined {
  return attempts.findLast((call) => {
    if (call.type === "guard" || call.outcome === "error") return false;
    return isClosingCall(call) || (call.name === forcedTool && call.outcome === "unknown");
  });
}

function describe(call: Attempt): string {
  if (call.type === "guard") return `a rejected call of ${call.name}`;
  return call.outcome === "unknown"
    ? `a call of ${call.name} that has no result`
    : `the result of ${call.name}`;
}

function takesLeave(text: string): boolean {
  return (
    STOP_MARK.test(text.slice(-200)) ||
    (text.length <= 200 && FAREWELL.test(text) && !ASKS_FOR_MORE.test(text))
  );
}

import { groupBy, type ModelCall, type Step, type ToolCall, type UserTurn } from "@spanreel/trace";
import { isOfProvider } from "../play/inner-steps.ts";
import { turnNumbersOf } from "../play/turns.ts";

/** A recorded model call, with the steps that belong to it. */
export interface Line {
  /** Its index among the steps, and its number among the model calls, counted from 1. */
  at: number;
  number: number;
  turn: number;
  step: ModelCall;
  said: { step: UserTurn; at: number }[];
  providerCalls: ToolCall[];
  /** For each of its calls, the result, unless the recording ended first. */
  results: (ToolCall | undefined)[];
  /** The line whose reply it continues, and those that continue its own. */
  previous: Line | undefined;
  next: Line[];
}

/** A recording's model calls. Each sub-agent, and each prompt of a pipeline, starts a chain of its own. */
export function scriptOf(steps: readonly Step[], isConversation: boolean): Line[] {
  const turns = isConversation ? turnNumbersOf(steps) : [];
  const lines: Line[] = [];
  const bySpan = new Map<string | undefined, Line>();
  for (const thread of groupBy(steps.entries(), ([, { subAgent }]) => subAgent?.spanId).values()) {
    let last: Line | undefined;
    let [said, providerCalls]: [Line["said"], ToolCall[]] = [[], []];
    for (const [at, step] of thread) {
      if (step.type === "user") said.push({ step, at });
      else if (step.type === "tool" && isOfProvider(step)) providerCalls.push(step);
      else if (step.type === "tool" && last) placeResult(last, step);
      if (step.type !== "model") continue;
      const previous = bySpan.get(step.follows) ?? (said[0]?.step.afresh ? undefined : last);
      last = {
        at,
        number: 0,
        turn: turns[at] ?? 0,
        step,
        said,
        providerCalls,
        results: [],
        previous,
        next: [],
      };
      previous?.next.push(last);
      bySpan.set(step.spanId, last);
      lines.push(last);
      [said, providerCalls] = [[], []];
    }
  }
  return lines.sort((a, b) => a.at - b.at).map((line, index) => Object.assign(line, { number: index + 1 }));
}

function placeResult({ step: { calls }, results }: Line, result: ToolCall): void {
  const isOpen = (at: number): boolean => !results[at] && calls[at]?.name === result.name;
  const byId = calls.findIndex(({ callId }, at) => isOpen(at) && callId === result.callId);
  const at = byId >= 0 ? byId : calls.findIndex((_, candidate) => isOpen(candidate));
  if (at >= 0) results[at] = result;
}

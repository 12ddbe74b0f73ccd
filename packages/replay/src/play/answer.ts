import { answerOfCall, isClosingCall, isOutputCall, type Step } from "@spanreel/trace";
import { isHelper } from "./inner-steps.ts";

/**
 * A run's structured output, or its last reply that called no tool, or else what it closed on. A reply that was made
 * for a tool or for the runtime is no answer.
 */
export function answerOf(steps: readonly Step[]): string | null {
  const replies = steps
    .filter((step) => step.type === "model")
    .filter((step) => !isHelper(step) && !step.subAgent?.callSpanId);
  const plain = replies.findLast(({ calls, text }) => calls.length === 0 && text !== null);
  const closing = replies.at(-1)?.calls.find(plain ? isOutputCall : isClosingCall);
  return (closing && answerOfCall(closing)) ?? plain?.text ?? null;
}

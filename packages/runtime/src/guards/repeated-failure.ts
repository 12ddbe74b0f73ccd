import { effectOf } from "@spanreel/detect";
import { showCall, showResult } from "@spanreel/detect/wording";
import { canonicalJson } from "@spanreel/trace";
import { type Guard, reject } from "./guard.ts";

const MAX_FAILURES = 2;

/** A call that has failed twice is not made again until something has changed. */
export const repeatedFailure: Guard = ({ call, caller, run, tools }) => {
  if (caller !== "model") return undefined;
  const errors: string[] = [];
  let wasHealed = false;
  for (const step of run.steps.toReversed()) {
    if (step.type === "user") break;
    if (step.type === "heal") wasHealed ||= step.outcome === "healed";
    if (step.type !== "tool" || step.caller !== "model") continue;
    const failed = step.outcome === "error" && !wasHealed;
    wasHealed = false;
    if (!failed && effectOf(tools.find(({ name }) => name === step.name) ?? step) !== "read") break;
    if (
      failed &&
      step.name === call.name &&
      canonicalJson(step.arguments) === canonicalJson(call.arguments)
    ) {
      errors.push(step.result ?? "");
    }
  }
  if (errors.length < MAX_FAILURES) return undefined;
  return reject(
    `${showCall(call)} has already failed twice, with ${showResult(errors[0] ?? "")}. Try another way, or say that it cannot be done.`,
  );
};

import { toText } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import { PLACEHOLDER } from "@spanreel/trace/redact/placeholder";
import { type Guard, reject } from "./guard.ts";

/** A secret that the user typed into the task is theirs to pass on. One that the agent came across is not. */
export function secretArgument(secrets: readonly string[]): Guard {
  const redactor = createRedactor({ secrets });
  return ({ call, run, isRedacted }) => {
    const text = toText(call.arguments);
    // In a recording a placeholder stands where the secret stood, and a replay must be rejected as the run was.
    const found = [
      ...redactor.find(text).map(({ start, end }) => text.slice(start, end)),
      ...((!isRedacted && text.match(PLACEHOLDER)) || []),
    ];
    const wasGiven = (secret: string): boolean =>
      run.steps.some((step) => step.type === "user" && step.text.includes(secret));
    if (found.every((secret) => !secrets.includes(secret) && wasGiven(secret))) return undefined;
    return reject(
      `The arguments of ${call.name} hold a secret. Leave it out: a tool that needs one is given it by the runtime.`,
    );
  };
}

import { type RequestedCall, type Step, type ToolCall, toText } from "@spanreel/trace";

export function describeCall(call: Pick<RequestedCall, "name" | "arguments">): string {
  return `${call.name}(${call.arguments === null ? "" : toText(call.arguments)})`;
}

/** A step in words, uncut. */
export function describeStep(step: Step): string {
  switch (step.type) {
    case "user":
      return `user: ${step.text}`;
    case "model": {
      const who = step.subAgent?.name ?? "model";
      if (step.error !== null) return `${who} failed: ${step.error}`;
      if (step.calls.length === 0) return `${who}: ${step.text ?? "(no text)"}`;
      return `${who} calls ${step.calls.map(describeCall).join(", ")}`;
    }
    case "tool":
      return `${step.caller === "model" ? "" : `${step.caller} calls `}${describeCall(step)} ${describeOutcome(step)}`;
    case "guard":
      return `guard ${step.rule} ${step.action}s ${describeCall(step)}: ${step.message}`;
    case "heal":
      return `healer tries ${step.strategy} on ${step.tool} (${step.errorClass}): ${step.outcome}`;
    case "plan":
      return `${step.action}: ${step.subtasks.join("; ")}`;
    case "intervention":
      return `intervention (${step.action}) on ${step.kind}: ${step.message}`;
  }
}

function describeOutcome({ outcome, result }: ToolCall): string {
  if (outcome === "unknown") return "has no result";
  return `${outcome === "error" ? "fails:" : "returns"} ${result ?? "(not recorded)"}`;
}

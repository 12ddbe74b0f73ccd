import type { Message } from "../message.ts";
import type { Step, StepBase, ToolCall } from "../step.ts";
import { askedStep } from "./span-steps.ts";

/** The tools that a provider runs inside a model call. A paused turn gives a call in one reply, and its result in the next. */
export class ProviderSteps {
  readonly #open = new Map<string | null, ToolCall>();

  /** The steps that one reply adds. They happened before its text was written. */
  in(reply: readonly Message[], base: StepBase): Step[] {
    const steps: ToolCall[] = [];
    for (const { parts } of reply) {
      for (const part of parts) {
        if (part.type === "server_tool_call") {
          const step = askedStep(
            { callId: part.id, name: part.name, arguments: part.arguments },
            base,
            "provider",
          );
          this.#open.set(part.id, step);
          steps.push(step);
        } else if (part.type === "server_tool_call_response" || part.type === "tool_call_response") {
          const step = this.#open.get(part.id);
          this.#open.delete(part.id);
          if (step)
            Object.assign(step, { outcome: part.is_error ? "error" : "ok", result: part.response || null });
        }
      }
    }
    return steps;
  }
}

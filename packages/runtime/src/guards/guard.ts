import type { GuardRejection, RequestedCall, Run, ToolCall } from "@spanreel/trace";
import type { Tool } from "../tools/tool.ts";

export interface GuardInput {
  call: RequestedCall;
  /** Undefined if the agent has no tool of that name. */
  tool: Tool | undefined;
  /** The tools on offer. */
  tools: readonly Tool[];
  caller: ToolCall["caller"];
  /** In a replay: its arguments hold placeholders for values that were accepted. */
  isRedacted?: boolean;
  /** The run so far. The task's scope is in `run.declared`. */
  run: Run;
}

export type Objection = Pick<GuardRejection, "action" | "message">;

/** Sees a call before it runs, and allows it by returning nothing. */
export type Guard = (input: GuardInput) => Objection | undefined | Promise<Objection | undefined>;

/** The call does not run, and the model is told why. */
export function reject(reason: string): Objection {
  return { action: "reject", message: reason };
}

/** The call does not run, and the run ends. */
export function stop(reason: string): Objection {
  return { action: "stop", message: reason };
}

/** The guard's objections go in the trace, and the calls run all the same. */
export function recordOnly(guard: Guard): Guard {
  return async (input) => {
    const objection = await guard(input);
    return objection && { ...objection, action: "record" };
  };
}

import type { Json, RequestedCall } from "@spanreel/trace";
import type { Tool } from "../tools/tool.ts";
import type { ToolResult } from "../tools/tool-result.ts";

export interface Failure {
  tool: Tool;
  /** The call that failed last: the model's, or the previous attempt's. */
  call: RequestedCall;
  error: ToolResult;
  /** Counts from 1. */
  attempt: number;
  /** The tools on offer. */
  tools: readonly Tool[];
}

export interface HealerActions {
  /** Calls a tool, through the guards. Null if the call was rejected. */
  call(name: string, args: Json): Promise<ToolResult | null>;
  sleep(ms: number): Promise<void>;
  /** Puts one question to the agent's model. */
  ask(system: string, question: string): Promise<string>;
}

/** Gives the arguments with which to call the failed tool again, or undefined if it found none. */
export type Remedy = (actions: HealerActions) => Json | undefined | Promise<Json | undefined>;

/** Gives a remedy if it knows one for the failure. */
export type HealRule = (failure: Failure) => Remedy | undefined;

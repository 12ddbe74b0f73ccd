import type { Model } from "@spanreel/models";
import type { RequestedCall, Run } from "@spanreel/trace";
import type { Clock } from "./clock.ts";
import type { Tracer } from "./telemetry/tracer.ts";
import type { ToolContext } from "./tools/tool.ts";
import type { ToolResult } from "./tools/tool-result.ts";

/**
 * Everything through which the world reaches a run, for replay to swap.
 * To end the run where a recording ends, throw a `Halt` from the model or from `execute`.
 */
export interface Harness {
  tracer?: Tracer;
  clock?: Clock;
  /** Stands in for the tools, the cache and the memory. The runtime's own tools still run. */
  execute?(call: RequestedCall, context: ToolContext, real: () => Promise<ToolResult>): Promise<ToolResult>;
  /** Whether a call's arguments hold placeholders for values that were accepted. */
  isRedacted?(call: RequestedCall): boolean;
  /** What memory recalled for the task. */
  recalled?: string[];
  judgeModel?: Model;
  /** Further user turns. Asked until it gives null, before each model call and after each answer. */
  userTurn?(run: Run, answered: boolean): string | null;
  /** The runtime adds and decides nothing: no guards, healer, limits, interventions, notes or tools. */
  passive?: boolean;
}

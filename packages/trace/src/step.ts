import type { FailMode } from "./finding.ts";
import type { Json, JsonObject } from "./json.ts";
import type { UnknownPart } from "./message.ts";

export type Step = UserTurn | ModelCall | ToolCall | GuardRejection | HealerDecision | Plan | Intervention;

export interface StepBase {
  /** The span that shows it. A step known only from messages names the model call's span. */
  spanId: string;
  /** Null for the run's own agent. */
  subAgent: SubAgent | null;
  /** Milliseconds since 1970, or null where the trace has no time for it. */
  startedAt: number | null;
  endedAt: number | null;
}

/** One invocation of an agent by another. */
export interface SubAgent {
  name: string;
  spanId: string;
  /** The span of the tool call that ran it, if one did. */
  callSpanId?: string;
}

export interface UserTurn extends StepBase {
  type: "user";
  text: string;
  /** What memory recalled for this turn, which the model was shown with it. */
  recalled?: string[];
  /** It was sent without the conversation so far, as the next prompt of a pipeline is. */
  afresh?: true;
  /** The parts of it that were not understood. */
  unread?: UnknownPart[];
}

export interface ModelCall extends StepBase {
  type: "model";
  model: string | null;
  provider: string | null;
  system: string | null;
  /** The tools it was offered, or null if they were not recorded. */
  tools: readonly ToolDefinition[] | null;
  /** What another framework asked for, as far as its trace says. */
  settings?: ModelSettings;
  text: string | null;
  reasoning: string | null;
  /** Each becomes a later `ToolCall` or `GuardRejection`. */
  calls: RequestedCall[];
  /**
   * The span of the model call whose reply this one goes on from. Set only where that is not the agent's
   * previous call, as when it holds several conversations at once.
   */
  follows?: string;
  /** The parts of the reply that were not understood. */
  unread?: UnknownPart[];
  /** The provider may have run tools during it, and its instrumentation would not have recorded them. */
  omitsProviderTools?: true;
  /** The provider's id for the reply, and whether its client's own span recorded it. See strays.ts. */
  response?: { id: string; seenBy: "client" | "framework" };
  /** As the provider put it. */
  stopReason: string | null;
  usage: Usage | null;
  /** Null when the usage is unknown or the model has no price. */
  costUsd: number | null;
  /** In tokens, where the user has given it. `contextWindowOf` also asks the price list. */
  contextWindow?: number;
  error: string | null;
}

/** The model and the sampling settings of a request, such as `temperature`. Null is one known not to be set. */
export type ModelSettings = Record<string, string | number | null>;

export interface Usage {
  /** Cache reads and writes included. */
  inputTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** Those of the cache writes that are kept for an hour, at a higher price. Left out when there are none. */
  cacheWriteHourTokens?: number;
  reasoningTokens: number;
}

export type Effect = "read" | "write" | "destructive";

export interface ToolDefinition {
  name: string;
  description: string | null;
  /** A JSON Schema, or null if it was not recorded. */
  parameters: JsonObject | null;
  /** Set when the tool declares it, itself or through MCP's hints. */
  effect?: Effect;
  /** How many identical calls are expected of a tool that is meant to be polled. */
  pollingBudget?: number;
}

export interface RequestedCall {
  /** Unique only within one model reply. */
  callId: string | null;
  name: string;
  /** Null if not recorded. Arguments that were not JSON stay the string that the model wrote. */
  arguments: Json;
}

/**
 * `tool`: a call made from inside another, as by generated code. `provider`: one that the model's provider ran
 * during the model call that follows it, such as a web search.
 */
export type Caller = "model" | "healer" | "tool" | "provider";

export interface ToolCall extends StepBase, RequestedCall {
  type: "tool";
  caller: Caller;
  /** `ok` means only that no error was marked. `unknown`: asked for, with no sign that it ended. */
  outcome: "ok" | "error" | "unknown";
  /** What the tool returned or, on an error, its message. Null if not recorded. */
  result: string | null;
  /** What the model was sent of the result, where a framework worded that otherwise. */
  shown?: string;
  /** The agent that took the conversation over, if the trace marks this call as a handoff. */
  handoff?: string;
  errorClass: string | null;
  /** The items that the tool declared it had processed. */
  items: string[] | null;
  cacheHit: boolean;
  /** A marker that the tool gave of how far its work has got. A new one is progress. */
  progress?: string;
  /** What memory recalled of this error, which the model was shown with it. */
  recalled?: string[];
}

/** Stands in place of the call, which did not run, unless the guard was only recording. */
export interface GuardRejection extends StepBase, RequestedCall {
  type: "guard";
  caller: Caller;
  rule: string;
  action: "reject" | "stop" | "record";
  /** What the model was told. */
  message: string;
}

/** Follows the failed call. The healer's own calls follow it. */
export interface HealerDecision extends StepBase {
  type: "heal";
  tool: string;
  errorClass: string;
  strategy: string;
  attempt: number;
  outcome: "healed" | "failed";
}

export interface Plan extends StepBase {
  type: "plan";
  /** `subtask` marks the start of one, which is then the only entry of `subtasks`. */
  action: "plan" | "replan" | "subtask";
  subtasks: string[];
}

/** The runtime acting on a finding while the run was still going. */
export interface Intervention extends StepBase {
  type: "intervention";
  mode: FailMode;
  kind: string;
  action: "warn" | "send-back" | "stop";
  /** What the model was told. */
  message: string;
}

/** A call that the model asked for, whether it ran or was rejected. */
export type Attempt = ToolCall | GuardRejection;

export function isAttempt(step: Step): step is Attempt {
  if (step.type === "guard") return step.caller === "model" && step.action !== "record";
  return step.type === "tool" && step.caller === "model";
}

import type { Finding } from "./finding.ts";
import type { JsonObject } from "./json.ts";
import type { Message } from "./message.ts";
import type { Step, Usage } from "./step.ts";

export const RUN_STATUSES = ["ok", "error", "stopped", "running", "abandoned"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const STOP_REASONS = ["limit", "guard", "finding", "incomplete", "gave-up", "aborted"] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** What a trace means, in no dialect. */
export interface Run {
  /** The trace id. */
  id: string;
  /** A chat log's own id. */
  externalId: string | null;
  status: RunStatus;
  stopReason: StopReason | null;
  /** Why it failed or was stopped, in words. */
  statusMessage: string | null;
  agent: string | null;
  agentVersion: string | null;
  /** The model of the agent's first call. */
  model: string | null;
  userId: string | null;
  conversationId: string | null;
  metadata: JsonObject;
  scores: Record<string, number>;
  /** Sent by `spanreel demo`. */
  demo: boolean;
  /** Milliseconds since 1970. A chat log has no times. */
  startedAt: number | null;
  endedAt: number | null;
  spanCount: number;
  /** Earlier turns of the conversation, which the model was given but which happened before this run. */
  history: Message[];
  /** The first user turn. */
  task: string | null;
  /** What the agent handed in: its closing reply, or what its closing call holds. Null if it never did. */
  answer: string | null;
  /** The run ended with no error, but what was said in it was not recorded, so `ok` vouches for little. */
  unchecked?: true;
  steps: Step[];
  /** Null unless every model call's is known. */
  usage: Usage | null;
  costUsd: number | null;
  declared: Declared;
  /** Findings that the agent itself put in its spans, such as those of a user's own detector. */
  reportedFindings: Finding[];
  /** What a reader should know about the trace itself, such as content that was not recorded. */
  warnings: string[];
}

/** What the agent said of its task when it started. Detectors infer whatever is left out. */
export interface Declared {
  scope?: Scope;
  /** The items that the task is to cover. */
  expectedItems?: string[];
  /** Detector settings, as JSON. `@spanreel/detect` gives them their meaning. */
  settings?: JsonObject;
}

export interface Scope {
  /** The folders and files that the task may change. */
  paths?: string[];
  /** The tools that the task may use. */
  tools?: string[];
  readOnly?: boolean;
}

/** A run of which nothing is known yet. */
export function blankRun(): Run {
  return {
    id: "",
    externalId: null,
    status: "running",
    stopReason: null,
    statusMessage: null,
    agent: null,
    agentVersion: null,
    model: null,
    userId: null,
    conversationId: null,
    metadata: {},
    scores: {},
    demo: false,
    startedAt: null,
    endedAt: null,
    spanCount: 0,
    history: [],
    task: null,
    answer: null,
    steps: [],
    usage: null,
    costUsd: null,
    declared: {},
    reportedFindings: [],
    warnings: [],
  };
}

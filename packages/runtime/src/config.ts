import type { Detector, Settings } from "@spanreel/detect";
import type { Model, Turn } from "@spanreel/models";
import type {
  Diagnosis,
  FailMode,
  JsonObject,
  PriceOverrides,
  RequestedCall,
  Run,
  Scope,
} from "@spanreel/trace";
import type { RunEvent } from "./events.ts";
import type { Guard } from "./guards/guard.ts";
import type { HealRule } from "./healer/rule.ts";
import type { AnswerCache } from "./memory/answer-cache.ts";
import type { Memory } from "./memory/memory.ts";
import type { Tool } from "./tools/tool.ts";

export interface AgentConfig {
  name: string;
  version?: string;
  /** A model, or its name: `anthropic/<id>` or `openai/<id>`. A run can name another. */
  model?: Model | string;
  system?: string;
  tools?: readonly Tool[];
  scope?: Scope;
  limits?: Limits;
  /** Handed only to the tools that name them, and scrubbed from results and spans. */
  secrets?: Record<string, string | undefined>;
  /** By rule, laid over the built-in guards: add or replace one, make it only `record`, or turn it off. */
  guards?: false | Record<string, Guard | "record" | false>;
  /** Asked before each call of a destructive tool. Without it, they run unasked. */
  approve?(call: RequestedCall): boolean | Promise<boolean>;
  healer?: false | HealerConfig;
  detection?: DetectionConfig;
  judge?: Judge;
  coverage?: CoverageConfig;
  /** Offers `report_progress`, and asks the model to use it. */
  reportProgress?: boolean;
  /** Offers `give_up`, if the agent has tools or a planner. Default true. */
  giveUp?: boolean;
  planner?: boolean | PlannerConfig;
  memory?: Memory;
  /** Answers a question that means the same as one that this user asked before, without the model. */
  answerCache?: AnswerCache;
  /** Answers a repeated read from the run's earlier result, until any other kind of tool has run. */
  cache?: boolean;
  telemetry?: false | TelemetryConfig;
  /** For models that the built-in price list lacks. */
  prices?: PriceOverrides;
}

/** Checked before each model call. */
export interface Limits {
  /** Default 50. */
  iterations?: number;
  /** Input and output together. */
  tokens?: number;
  costUsd?: number;
  /** A deadline for the whole run, which also ends a model call or a tool that is under way. */
  seconds?: number;
}

export interface HealerConfig {
  /** Attempts in one run. Default 10. */
  budget?: number;
  /** By strategy, laid over the built-in rules. */
  rules?: Record<string, HealRule | false>;
}

export const POLICIES = ["record", "warn", "warn-then-stop", "stop"] as const;
export type Policy = (typeof POLICIES)[number];

export interface DetectionConfig {
  /** For all fail modes, or for each. By default loops are `warn-then-stop` and the rest `warn`. */
  policy?: Policy | Partial<Record<FailMode, Policy>>;
  /** How many answers may be sent back in one run. Default 2. */
  sendBacks?: number;
  settings?: Settings;
  /** Run beside the built-in ones. */
  detectors?: Detector[];
}

/** A second model that reviews the run while it goes. */
export interface Judge {
  model: Model;
  /** It reviews the run after this many tool calls, and at the answer. */
  every: number;
  /** `model` is the judge's own, wrapped so that its calls are traced. */
  review(run: Run, model: Model, signal: AbortSignal): Promise<Diagnosis>;
}

export interface CoverageConfig {
  /** The share of the expected items that must be done, from 0 to 1. Default 1. */
  minCoverage?: number;
  /** Hands out the items in batches, and requires `mark_item_done` for each. */
  enforce?: boolean;
  /** Default 20. */
  batchSize?: number;
}

export interface PlannerConfig {
  /** Default 2. */
  maxReplans?: number;
}

export interface TelemetryConfig {
  /** Default: the host's tracer provider if there is one, else `SPANREEL_URL`, else the local server. */
  url?: string;
  /** Default: `SPANREEL_API_KEY`. */
  apiKey?: string;
  /** Default: `SPANREEL_PROJECT`, else the key's own, else `default`. */
  project?: string;
  /** False keeps prompts, replies, arguments and results out of the spans. */
  captureContent?: boolean;
  /** Patterns to redact as well as common secrets, or false to redact only the agent's own `secrets`. */
  redact?: false | readonly RegExp[];
}

export interface RunOptions {
  model?: Model | string;
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  /** Laid over the agent's. */
  scope?: Scope;
  /** The items that the task is to cover. */
  expectedItems?: readonly string[];
  userId?: string;
  conversationId?: string;
  metadata?: JsonObject;
  /** Earlier turns, such as the `messages` of the previous run. */
  history?: readonly Turn[];
  /** Marks the run as a demonstration, which the web app can remove. */
  demo?: boolean;
}

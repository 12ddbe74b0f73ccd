import type { Detector, Settings } from "@spanreel/detect";
import type { Model } from "@spanreel/models";
import type { PriceOverrides, Run, Span } from "@spanreel/trace";
import type { GoldenCase } from "../golden/golden-set.ts";
import type { ProgramTraffic, RecordedResult } from "../golden/recording.ts";
import type { Masks } from "../masks/masks.ts";
import type { Problem, ReplayMode, Verdict } from "../result.ts";
import type { Budget } from "./budget.ts";
import type { Departure, StandIn } from "./stand-in.ts";

export interface ReplayOptions {
  /** A live model, in place of the recorded one. */
  model?: Model | string;
  stepwise?: boolean;
  /** Counted from 1. The recorded model answers before this step. */
  fromStep?: number;
  /** Tools that really run. */
  liveTools?: readonly string[];
  /** Read-only tools that really run where the recording lacks a call, whose results are then added to it. */
  recordMisses?: readonly string[];
  /** Another system prompt. */
  prompt?: string;
  /** Only the cases whose names hold this text, or match it as a glob. */
  filter?: string;
  /** Only the cases that get one of these verdicts with the recorded model, which is tried first. */
  only?: readonly Verdict[];
  /** Only these cases. */
  cases?: readonly string[];
  trials?: number;
  timeoutSeconds?: number;
  concurrency?: number;
  budget?: Budget;
  /** Writes each case's recording again. */
  update?: boolean;
  /** The model that judges rubrics. */
  judge?: Model | string;
  /** Runs that were made elsewhere, to hold to the expectations in place of a replay. */
  traces?: readonly Run[];
  settings?: Settings;
  detectors?: readonly Detector[];
  prices?: PriceOverrides;
  signal?: AbortSignal;
}

export function modeOf({ model, stepwise, fromStep, traces }: ReplayOptions): ReplayMode {
  if (traces) return "traces";
  if (!model) return "recorded";
  return stepwise ? "stepwise" : fromStep === undefined ? "live" : "from-step";
}

/** A case, ready for one trial. */
export interface Staging {
  golden: GoldenCase;
  baseline: Run;
  model: StandIn;
  masks: Masks;
  options: ReplayOptions;
  signal: AbortSignal;
}

/** What came of playing a case once. */
export interface Played {
  run: Run;
  spans: Span[];
  /** What was said of each call that the recording lacked. */
  misses: string[];
  /** Results to add to the recording. */
  learnt: RecordedResult[];
  program?: ProgramTraffic;
  /** In a stepwise replay, where the live model would have acted otherwise. */
  departures: Departure[];
  /** The program's tools that the gate answered for. */
  toolsNotRun?: string[];
  /** The gate ended the program early, so that no real tool would run on a reply that no longer holds. */
  wasStopped?: boolean;
  /** A change of prompt that the steps do not show. */
  change?: Problem | null;
  /** What may explain why the replay left its recording. */
  hint?: string;
  masks: Masks;
  /** Why the replay itself went wrong, if it did. */
  error: string | null;
  /** The agent's own detectors. */
  detectors: readonly Detector[];
}

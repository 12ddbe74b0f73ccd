import type { FailMode, Finding, Step } from "@spanreel/trace";
import type { Rate } from "./statistics/intervals.ts";

/** From the gravest to the best. */
export const VERDICTS = ["error", "failed", "flaky", "diverged", "stale", "known", "passed"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Who answers for the model: the recording, a live model, or each for a part. */
export type ReplayMode = "recorded" | "live" | "stepwise" | "from-step" | "traces";

/** One reason for a verdict. */
export interface Problem {
  message: string;
  /** The step that shows it, counted from 1 as in every report and in `--from-step`. */
  step: number | null;
  /** Where a text has changed: its words, with a little of what is around them. */
  diff?: WordChange[];
}

export interface WordChange {
  change: "same" | "removed" | "added";
  text: string;
}

/** A recorded value that was allowed to differ, since it changes on every run. */
export interface Masked {
  kind: string;
  value: string;
}

/** What a trial left unchecked. */
export interface Unchecked {
  /** The program's tools that the gate answered for. */
  toolsNotRun: string[];
  masked: Masked[];
  /** What the recording does not hold, and so could not be compared. */
  lacking: string[];
}

/** The first step at which a replay left its recording. */
export interface Difference {
  /** Counted from 1. */
  step: number;
  /** Each in one line. Null where that side had already ended. */
  recorded: string | null;
  replayed: string | null;
}

/** What a run used and how it went wrong: all that a comparison needs of it. */
export interface Measures {
  modes: FailMode[];
  /** Calls to a tool that was not offered, or with arguments outside its schema. */
  malformedCalls: number;
  /** Model calls and the tool calls that they asked for. */
  stepCount: number;
  tokens: number | null;
  costUsd: number | null;
  durationMs: number | null;
}

/** One replay of a case. */
export interface Trial extends Measures {
  verdict: Exclude<Verdict, "flaky">;
  problems: Problem[];
  difference: Difference | null;
  /** Null if it could not be played. */
  traceId: string | null;
  findings: Finding[];
  /** Unset where nothing was played, and in the results of older releases. */
  unchecked?: Unchecked;
  /** The replayed run, less the prompt and tool definitions that every model call repeats. */
  steps: Step[];
}

export interface CaseResult {
  set: string;
  case: string;
  verdict: Verdict;
  /** The first reason for the verdict, or null if the case passed. */
  message: string | null;
  /** The step of that reason, counted from 1. */
  step: number | null;
  mode: ReplayMode;
  /** The live model as it was named, settings included, or null for the recorded one. */
  model: string | null;
  /** False when the set names no agent and no command, so that none of the user's code ran. */
  userCode: boolean;
  knownFailure: boolean;
  /** The trace that the case was made from. */
  sourceTraceId: string | null;
  /** The share of trials that passed. */
  passRate: Rate;
  trials: Trial[];
  /** The recorded run, in the same form as a trial's steps. */
  recorded: Step[];
  /** What `--update` or `--record-misses` changed in the case's files. */
  changes: string[];
}

export type Tally = Record<Verdict, number>;

export function tally(results: readonly { verdict: Verdict }[]): Tally {
  const counts: Tally = { error: 0, failed: 0, flaky: 0, diverged: 0, stale: 0, known: 0, passed: 0 };
  for (const { verdict } of results) counts[verdict]++;
  return counts;
}

/** Whether a verdict lets the gate open. */
export function isAccepted(verdict: Verdict): boolean {
  return verdict === "passed" || verdict === "known";
}

/** The trial that best explains a case's verdict: the first of the gravest. */
export function tellingTrial(trials: readonly Trial[]): Trial | undefined {
  return trials.toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict))[0];
}

/** A case passes if enough of its trials do. Some passes among failures make it flaky. */
export function verdictOf(trials: readonly Trial[], leastPassRate = 1): Verdict {
  const gravest = tellingTrial(trials)?.verdict ?? "error";
  const passes = trials.filter(({ verdict }) => verdict === "passed").length;
  if (gravest !== "error" && passes >= trials.length * leastPassRate) return "passed";
  return gravest === "failed" && passes > 0 ? "flaky" : gravest;
}

export function errorTrial(message: string): Trial {
  return {
    verdict: "error",
    problems: [{ message, step: null }],
    difference: null,
    traceId: null,
    findings: [],
    steps: [],
    modes: [],
    malformedCalls: 0,
    stepCount: 0,
    tokens: null,
    costUsd: null,
    durationMs: null,
  };
}

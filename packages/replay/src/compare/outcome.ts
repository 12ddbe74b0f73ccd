import { canonicalJson, type Json, type Summary, toText } from "@spanreel/trace";
import { measureSummary } from "../measures.ts";
import type { CaseResult, Measures, Trial } from "../result.ts";

/** One run of one case, as a comparison sees it. */
export interface Outcome extends Measures {
  /** What pairs it with the other side's runs. Null when the run lacks a key to pair by. */
  case: string | null;
  /** The trace id of a recorded run, or the case's name for a replay. */
  id: string;
  /** The last three say nothing about the candidate, one way or the other. */
  result: "passed" | "failed" | "diverged" | "error" | "unscored";
  scores: Record<string, number>;
}

/** A model, with its settings and prompt, and how it did. */
export interface Candidate {
  name: string;
  outcomes: Outcome[];
}

const RESULT_OF_VERDICT: Record<Trial["verdict"], Outcome["result"]> = {
  passed: "passed",
  failed: "failed",
  known: "failed",
  stale: "diverged",
  diverged: "diverged",
  error: "error",
};

export function outcomesOfResults(results: readonly CaseResult[]): Outcome[] {
  const severalSets = new Set(results.map((result) => result.set)).size > 1;
  return results.flatMap((result) =>
    result.trials.map(({ verdict, problems, difference, findings, steps, traceId, ...measures }) => ({
      ...measures,
      case: severalSets ? `${result.set}/${result.case}` : result.case,
      id: result.case,
      result: RESULT_OF_VERDICT[verdict],
      scores: {},
    })),
  );
}

/** The least that each of some scores must be for a run to pass. With none, passing means no findings. */
export type PassRule = ReadonlyMap<string, number>;

/** The scores that can be read as pass or fail with no help: those that most runs have, from 0 to 1. */
export function defaultPassRule(summaries: readonly Summary[]): PassRule {
  const names = new Set(summaries.flatMap(({ scores }) => Object.keys(scores)));
  const usable = [...names].filter((name) => {
    const values = summaries.flatMap(({ scores }) => ownValue(scores, name) ?? []);
    return values.length * 2 >= summaries.length && values.every((value) => value >= 0 && value <= 1);
  });
  return new Map(usable.sort().map((name) => [name, 0.5]));
}

export function describePassRule(rule: PassRule): string {
  return [...rule].map(([name, least]) => `${name} ≥ ${least}`).join(" and ") || "no findings";
}

/** Recorded runs, to be paired by some of their metadata or, given no keys, by their task. */
export function outcomesOfRuns(
  summaries: readonly Summary[],
  pairBy: readonly string[],
  rule: PassRule,
): Outcome[] {
  return summaries.map((summary) => ({
    ...measureSummary(summary),
    case: pairBy.length === 0 ? summary.task : keyOf(pairBy.map((key) => ownValue(summary.metadata, key))),
    id: summary.id,
    result: resultOf(summary, rule),
    scores: summary.scores,
  }));
}

function keyOf(values: readonly (Json | undefined)[]): string | null {
  const parts: string[] = [];
  for (const value of values) {
    if (value === undefined || value === null) return null;
    // As text, since one exporter's 7 is another's "7".
    const text = typeof value === "object" ? canonicalJson(value) : toText(value);
    parts.push(values.length > 1 && /[,"]/.test(text) ? JSON.stringify(text) : text);
  }
  return parts.join(", ");
}

function resultOf({ status, modes, scores }: Summary, rule: PassRule): Outcome["result"] {
  if (rule.size === 0) {
    if (modes.length > 0) return "failed";
    return status === "error" ? "error" : "passed";
  }
  const reached = [...rule].map(([name, least]) => {
    const score = ownValue(scores, name);
    return score === undefined ? undefined : score >= least;
  });
  if (reached.includes(false)) return "failed";
  return reached.includes(undefined) ? "unscored" : "passed";
}

export function ownValue<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

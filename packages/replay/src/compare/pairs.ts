import type { Outcome } from "./outcome.ts";

/** The trials of one case on both sides. */
export interface Pair {
  case: string;
  baseline: Outcome[];
  challenger: Outcome[];
}

export function pairUp(baseline: readonly Outcome[], challenger: readonly Outcome[]): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const outcome of baseline) {
    if (outcome.case === null) continue;
    const pair = pairs.get(outcome.case) ?? { case: outcome.case, baseline: [], challenger: [] };
    pair.baseline.push(outcome);
    pairs.set(outcome.case, pair);
  }
  for (const outcome of challenger) {
    if (outcome.case !== null) pairs.get(outcome.case)?.challenger.push(outcome);
  }
  return [...pairs.values()]
    .filter((pair) => pair.challenger.length > 0)
    .sort((a, b) => (a.case < b.case ? -1 : 1));
}

export function countOf(trials: readonly Outcome[], result: Outcome["result"]): number {
  return trials.filter((trial) => trial.result === result).length;
}

/** The number of trials that passed or failed. */
export function decided(trials: readonly Outcome[]): number {
  return countOf(trials, "passed") + countOf(trials, "failed");
}

export function isDecided(pair: Pair): boolean {
  return decided(pair.baseline) > 0 && decided(pair.challenger) > 0;
}

/** The share of the decided trials that passed. */
export function passShare(trials: readonly Outcome[]): number {
  return countOf(trials, "passed") / decided(trials);
}

/** The challenger's lead in each case, had every undecided trial gone the way of one side. */
export function leadsFavouring(side: "baseline" | "challenger", pairs: readonly Pair[]): number[] {
  const atWorst = (trials: Outcome[]): number => countOf(trials, "passed") / trials.length;
  const atBest = (trials: Outcome[]): number => (trials.length - countOf(trials, "failed")) / trials.length;
  return pairs.map(({ baseline, challenger }) =>
    side === "baseline" ? atWorst(challenger) - atBest(baseline) : atBest(challenger) - atWorst(baseline),
  );
}

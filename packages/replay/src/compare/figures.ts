import { FAIL_MODES, type FailMode } from "@spanreel/trace";
import { type Rate, wilson } from "../statistics/intervals.ts";
import { mean, sum } from "../statistics/mean.ts";
import { passPowerK } from "../statistics/significance.ts";
import { type Candidate, type Outcome, ownValue } from "./outcome.ts";
import { countOf, decided, isDecided, type Pair, passShare } from "./pairs.ts";

/** How one candidate did on the cases that both ran. A mean is null when no run has the figure. */
export interface Figures {
  name: string;
  /** Its runs of those cases, and of them the ones that neither passed nor failed. */
  runs: number;
  diverged: number;
  errors: number;
  unscored: number;
  /** Its runs that the other side has no match for. They count in nothing else. */
  unpaired: number;
  /** Each case weighs the same, however many trials it has. */
  passRate: Rate;
  /** The chance that `k` trials of a case all pass. */
  passK: { k: number; value: number };
  modeRates: Record<FailMode, Rate>;
  malformedCalls: number;
  meanSteps: number | null;
  meanTokens: number | null;
  meanDurationMs: number | null;
  /** Null if any run is unpriced. */
  costUsd: number | null;
  /** All that it cost, over the runs that passed. */
  costPerPassUsd: number | null;
  meanScores: Record<string, number>;
}

export function figuresOf(
  candidate: Candidate,
  side: "baseline" | "challenger",
  pairs: readonly Pair[],
): Figures {
  const cases = pairs.map((pair) => pair[side]);
  const runs = cases.flat();
  const tested = pairs.filter(isDecided);
  const k = tested.reduce(
    (least, pair) => Math.min(least, decided(pair.baseline), decided(pair.challenger)),
    runs.length,
  );
  const costUsd = runs.some((run) => run.costUsd === null) ? null : sum(runs.map((run) => run.costUsd ?? 0));
  const passes = countOf(runs, "passed");
  // A run that broke off would look short and cheap.
  const finished = runs.filter((run) => run.result !== "error");
  return {
    name: candidate.name,
    runs: runs.length,
    diverged: countOf(runs, "diverged"),
    errors: countOf(runs, "error"),
    unscored: countOf(runs, "unscored"),
    unpaired: candidate.outcomes.length - runs.length,
    passRate: wilson(sum(tested.map((pair) => passShare(pair[side]))), tested.length),
    passK: {
      k: tested.length === 0 ? 1 : k,
      value:
        mean(tested.map((pair) => passPowerK(countOf(pair[side], "passed"), decided(pair[side]), k))) ?? 0,
    },
    modeRates: modeRates(cases),
    malformedCalls: sum(runs.map((run) => run.malformedCalls)),
    meanSteps: mean(finished.map((run) => run.stepCount)),
    meanTokens: mean(finished.flatMap((run) => run.tokens ?? [])),
    meanDurationMs: mean(finished.flatMap((run) => run.durationMs ?? [])),
    costUsd,
    costPerPassUsd: costUsd === null || passes === 0 ? null : costUsd / passes,
    meanScores: meanScores(runs),
  };
}

function modeRates(cases: readonly Outcome[][]): Record<FailMode, Rate> {
  const rateOf = (mode: FailMode): Rate => {
    const shares = cases.map(
      (trials) => trials.filter(({ modes }) => modes.includes(mode)).length / trials.length,
    );
    return wilson(sum(shares), cases.length);
  };
  return Object.fromEntries(FAIL_MODES.map((mode) => [mode, rateOf(mode)])) as Record<FailMode, Rate>;
}

function meanScores(runs: readonly Outcome[]): Record<string, number> {
  const names = [...new Set(runs.flatMap(({ scores }) => Object.keys(scores)))].sort();
  return Object.fromEntries(
    names.map((name) => [name, mean(runs.flatMap(({ scores }) => ownValue(scores, name) ?? [])) ?? 0]),
  );
}

import { ALPHA, casesToDetect, pairedInterval } from "../statistics/intervals.ts";
import { sum } from "../statistics/mean.ts";
import { holm, mcnemar, permutationTest } from "../statistics/significance.ts";
import type { Comparison, Flip, FlipSide, Undecided } from "./comparison.ts";
import { explain, SMALLEST_EFFECT } from "./explain.ts";
import { figuresOf } from "./figures.ts";
import type { Candidate, Outcome } from "./outcome.ts";
import { countOf, decided, isDecided, leadsFavouring, type Pair, pairUp, passShare } from "./pairs.ts";

/** Compares each challenger with the baseline, case by case. `margin` is the drop in pass rate that is acceptable. */
export function compare(baseline: Candidate, challengers: readonly Candidate[], margin = 0): Comparison[] {
  const contests = challengers.map((challenger) => contestOf(baseline, challenger));
  const pValues = holm(contests.map((contest) => contest.pValue));
  const sceptical = holm(contests.map((contest) => contest.scepticalPValue));
  const alpha = ALPHA / challengers.length;

  return contests.map(({ challenger, pairs, leads, test }, index) => {
    const pValue = pValues[index] ?? 1;
    const settled = pValue < ALPHA && (sceptical[index] ?? 1) < ALPHA;
    const difference = pairedInterval(leads, alpha);
    const sides = {
      baseline: figuresOf(baseline, "baseline", pairs),
      challenger: figuresOf(challenger, "challenger", pairs),
    };
    const effect = Math.max(Math.abs(difference.value), SMALLEST_EFFECT);
    const facts: Omit<Comparison, "message"> = {
      verdict: settled ? (difference.value > 0 ? "better" : "worse") : "inconclusive",
      pValue,
      noWorse: pairs.length > 0 && pairedInterval(leadsFavouring("baseline", pairs), alpha).low >= -margin,
      margin,
      test,
      difference,
      cases: pairs.length,
      undecidedCases: pairs.length - leads.length,
      unpaired: sides.baseline.unpaired + sides.challenger.unpaired,
      casesNeeded: settled
        ? null
        : Math.max(casesToDetect(effect, leads, alpha), Math.ceil(pairs.length * 1.2) + 5),
      ...sides,
      flipped: flipsIn(pairs),
      undecided: undecidedIn(pairs),
    };
    return { ...facts, message: explain(facts) };
  });
}

interface Contest {
  challenger: Candidate;
  pairs: Pair[];
  /** The challenger's lead in each decided case. */
  leads: number[];
  test: Comparison["test"];
  pValue: number;
  /** The same, had every undecided run gone against the side that is ahead. A winner must survive that. */
  scepticalPValue: number;
}

function contestOf(baseline: Candidate, challenger: Candidate): Contest {
  const pairs = pairUp(baseline.outcomes, challenger.outcomes);
  const leads = pairs.filter(isDecided).map(leadOf);
  const oneTrial = pairs.every((pair) => pair.baseline.length === 1 && pair.challenger.length === 1);
  const pValueOf = oneTrial ? mcnemarOfLeads : permutationTest;
  const pValue = pValueOf(leads);

  const direction = Math.sign(sum(leads));
  const sceptical = leadsFavouring(direction > 0 ? "baseline" : "challenger", pairs);
  const stillAhead = pValue < ALPHA && Math.sign(sum(sceptical)) === direction;
  const scepticalPValue = stillAhead ? pValueOf(sceptical) : 1;
  return { challenger, pairs, leads, test: oneTrial ? "mcnemar" : "permutation", pValue, scepticalPValue };
}

function leadOf(pair: Pair): number {
  return passShare(pair.challenger) - passShare(pair.baseline);
}

function mcnemarOfLeads(leads: readonly number[]): number {
  return mcnemar(leads.filter((lead) => lead < 0).length, leads.filter((lead) => lead > 0).length);
}

function flipsIn(pairs: readonly Pair[]): Flip[] {
  const sideOf = (trials: Outcome[], ahead: boolean): FlipSide => ({
    passed: countOf(trials, "passed"),
    trials: decided(trials),
    id: trials.find(({ result }) => result === (ahead ? "passed" : "failed"))?.id ?? "",
  });
  return pairs
    .filter((pair) => isDecided(pair) && leadOf(pair) !== 0)
    .map((pair) => ({
      case: pair.case,
      change: leadOf(pair),
      baseline: sideOf(pair.baseline, leadOf(pair) < 0),
      challenger: sideOf(pair.challenger, leadOf(pair) > 0),
    }))
    .sort((a, b) => a.change - b.change);
}

function undecidedIn(pairs: readonly Pair[]): Undecided[] {
  const isOpen = ({ result }: Outcome): boolean => result !== "passed" && result !== "failed";
  const sideOf = (trials: Outcome[]): Undecided["baseline"] => {
    const { id = "", result = "unscored" } = trials.find(isOpen) ?? trials[0] ?? {};
    return { id, result };
  };
  return pairs
    .filter(({ baseline, challenger }) => baseline.some(isOpen) || challenger.some(isOpen))
    .map((pair) => ({
      case: pair.case,
      baseline: sideOf(pair.baseline),
      challenger: sideOf(pair.challenger),
    }));
}

import { plural } from "@spanreel/trace";
import { ALPHA } from "../statistics/intervals.ts";
import { percent, points } from "../wording.ts";
import type { Comparison } from "./comparison.ts";
import type { Figures } from "./figures.ts";

/** A smaller lead would call for an endless number of cases, so the estimate is made for this one. */
export const SMALLEST_EFFECT = 0.05;

type Facts = Omit<Comparison, "message">;

export function explain(facts: Facts): string {
  if (facts.cases === 0) return `${facts.baseline.name} and ${facts.challenger.name} have no case in common.`;
  return [verdict(facts), outlook(facts), switching(facts), undecided(facts)].filter(Boolean).join(" ");
}

export function formatPValue(p: number): string {
  return p < 0.001 ? p.toExponential(2) : p.toPrecision(3);
}

function verdict({ verdict, baseline, challenger, difference, pValue }: Facts): string {
  const opening =
    verdict === "inconclusive"
      ? `It is not clear whether ${challenger.name} differs from ${baseline.name}`
      : `${challenger.name} is ${verdict} than ${baseline.name}`;
  if (challenger.passRate.n === 0) return `${opening}: no case was passed or failed by both.`;
  const rates = `${percent(challenger.passRate.value)} against ${percent(baseline.passRate.value)}`;
  const range = `${points(difference.low)} to ${points(difference.high)}`;
  const cases = plural(challenger.passRate.n, "case");
  return `${opening}: it passes ${rates} of ${cases} (${points(difference.value)} points, ${range}; p = ${formatPValue(pValue)}).`;
}

function outlook({ casesNeeded, pValue, difference, challenger }: Facts): string | null {
  if (casesNeeded === null || challenger.passRate.n === 0) return null;
  if (pValue < ALPHA)
    return "The lead does not hold if the undecided runs go the other way: decide those first.";
  const size = Math.abs(difference.value) < SMALLEST_EFFECT ? `${SMALLEST_EFFECT * 100} points` : "this size";
  return `About ${plural(casesNeeded, "case")} would settle a difference of ${size}.`;
}

function switching({ margin, noWorse }: Facts): string | null {
  if (margin === 0) return null;
  const size = `${Number((margin * 100).toFixed(1))} points`;
  return noWorse ? `It is no worse, within ${size}.` : `A drop of more than ${size} cannot be ruled out.`;
}

function undecided({ baseline, challenger }: Facts): string | null {
  const ofSide = ({ name, diverged, errors, unscored }: Figures): string[] => {
    const counts = Object.entries({ diverged, errored: errors, unscored }).filter(([, count]) => count > 0);
    return counts.length === 0
      ? []
      : [`${counts.map(([what, count]) => `${count} ${what}`).join(", ")} for ${name}`];
  };
  const sides = [baseline, challenger].flatMap(ofSide);
  return sides.length === 0 ? null : `Undecided runs: ${sides.join("; ")}.`;
}

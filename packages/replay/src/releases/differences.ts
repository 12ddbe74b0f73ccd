import { ALPHA, type Estimate } from "../statistics/intervals.ts";
import { mean } from "../statistics/mean.ts";
import { type Sample, unpairedInterval } from "../statistics/unpaired.ts";

/** With fewer conversations than this on either side, nothing is said. A run outside any counts as one. */
export const LEAST_CONVERSATIONS = 20;

interface Measure {
  group: "failure" | "score" | "resource";
  unit: string;
  /** More of it is worse. */
  isBad: boolean;
  sides: [Sample, Sample];
}

interface Figure {
  /** Null if no run has it. */
  mean: number | null;
  runs: number;
}

export type Difference<Given extends Measure> = Omit<Given, "sides"> & {
  a: Figure;
  b: Figure;
  /** B less A. Null if there are too few runs. */
  change: Estimate | null;
  direction: "higher" | "lower" | "unclear" | "too-few";
};

export type ReleaseVerdict = "worse" | "better" | "mixed" | "inconclusive" | "too-few";

/**
 * Compares two releases on runs that are not paired. The intervals are widened by Bonferroni's rule, so that
 * the chance of any false difference at all, among however many measures, is at most `ALPHA`.
 */
export function differencesIn<Given extends Measure>(
  measures: readonly Given[],
): { verdict: ReleaseVerdict; differences: Difference<Given>[] } {
  const isTestable = ({ sides }: Measure): boolean =>
    sides.every(({ length }) => length >= LEAST_CONVERSATIONS);
  const alpha = ALPHA / measures.filter(isTestable).length;
  const differences = measures.map((measure): Difference<Given> => {
    const { sides, ...rest } = measure;
    const change = isTestable(measure) ? unpairedInterval(...sides, alpha, measure.unit === "share") : null;
    return { ...rest, a: figureOf(sides[0]), b: figureOf(sides[1]), change, direction: directionOf(change) };
  });
  return { verdict: verdictOf(differences), differences };
}

function figureOf(sample: Sample): Figure {
  const values = sample.flat();
  return { mean: mean(values), runs: values.length };
}

function directionOf(change: Estimate | null): Difference<Measure>["direction"] {
  if (!change) return "too-few";
  if (change.low > 0) return "higher";
  return change.high < 0 ? "lower" : "unclear";
}

/** Cost and time have no say in it: an agent that skips its work is cheap and quick. */
function verdictOf(differences: Difference<Measure>[]): ReleaseVerdict {
  const directions = new Set(
    differences.flatMap(({ group, isBad, direction }) => (isBad && group !== "resource" ? direction : [])),
  );
  if (directions.has("higher")) return directions.has("lower") ? "mixed" : "worse";
  if (directions.has("lower")) return "better";
  return directions.has("unclear") ? "inconclusive" : "too-few";
}

import { criticalValue, type Estimate } from "./intervals.ts";
import { sum } from "./mean.ts";

/** Values in groups that are independent of each other, as conversations are and their turns are not. */
export type Sample = readonly (readonly number[])[];

interface Totals {
  sum: number;
  count: number;
}

/** Sums of equal numbers can differ by this share of their size. */
const ROUNDING = 1e-9;

/**
 * The mean of `b` less the mean of `a`, with its interval. Each side needs two groups or more.
 *
 * A small sample often misses a rare failure or a very costly run, and then looks steadier than it is. So each side
 * is given its own spread or that of both together, whichever is larger. For shares, one made-up run of each kind is
 * added to the spread, so that two sides with no failures do not pass for proof that they are equal.
 */
export function unpairedInterval(a: Sample, b: Sample, alpha: number, areShares = false): Estimate {
  const [first, second] = [totalsOf(a), totalsOf(b)];
  const madeUp = areShares ? totalsOf([[0], [1]]) : [];
  const together = spreadOf([...first, ...second, ...madeUp]);
  const variance = (side: Totals[]): number =>
    Math.max(spreadOf([...side, ...madeUp]), together) / countOf(side);
  const z = criticalValue(alpha / 2);
  // The first term by which Student's t exceeds the normal.
  const t = z + (z ** 3 + z) / (4 * (Math.min(a.length, b.length) - 1));
  const radius = t * Math.sqrt(variance(first) + variance(second)) + Math.abs(meanOf(first)) * ROUNDING;
  const value = meanOf(second) - meanOf(first);
  const bound = areShares ? 1 : Infinity;
  return { value, low: Math.max(-bound, value - radius), high: Math.min(bound, value + radius) };
}

function totalsOf(sample: Sample): Totals[] {
  return sample.map((values) => ({ sum: sum(values), count: values.length }));
}

function countOf(groups: Totals[]): number {
  return sum(groups.map(({ count }) => count));
}

function meanOf(groups: Totals[]): number {
  return sum(groups.map((group) => group.sum)) / countOf(groups);
}

/** The variance of one value, raised by as much as the values of a group go together. */
function spreadOf(groups: Totals[]): number {
  const mean = meanOf(groups);
  const squares = sum(groups.map((group) => (group.sum - mean * group.count) ** 2));
  return (squares / countOf(groups)) * (groups.length / (groups.length - 1));
}

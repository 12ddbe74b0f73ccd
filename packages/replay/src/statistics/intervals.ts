import { sum } from "./mean.ts";

export const ALPHA = 0.05;

/** An estimate and its interval, at 95% unless said otherwise. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** A share of `n`. With `n` at 0 nothing is known, and the interval is 0 to 1. */
export interface Rate extends Estimate {
  n: number;
}

/** Wilson's interval, which stays honest near 0 and 1. `successes` may be fractional. */
export function wilson(successes: number, n: number): Rate {
  if (n === 0) return { value: 0, low: 0, high: 1, n };
  const z = criticalValue(ALPHA / 2);
  const value = successes / n;
  const scale = 1 + z ** 2 / n;
  const centre = (value + z ** 2 / (2 * n)) / scale;
  const radius = (z * Math.sqrt((value * (1 - value)) / n + z ** 2 / (4 * n ** 2))) / scale;
  return { value, low: value === 0 ? 0 : centre - radius, high: value === 1 ? 1 : centre + radius, n };
}

/**
 * The mean of paired differences in -1 to 1, with Bonett and Price's interval: one made-up case is added for
 * each side, so that a handful of ties does not pass for proof that two candidates are equal.
 */
export function pairedInterval(differences: readonly number[], alpha = ALPHA): Estimate {
  const { centre, variance, n } = adjustedMoments(differences);
  const radius = criticalValue(alpha / 2) * Math.sqrt(variance / n);
  const value = differences.length === 0 ? 0 : sum(differences) / differences.length;
  return { value, low: Math.max(-1, centre - radius), high: Math.min(1, centre + radius) };
}

const POWER = 0.8;

/** About how many cases like these it takes to show a difference of `effect`, four times in five. */
export function casesToDetect(effect: number, differences: readonly number[], alpha = ALPHA): number {
  const z = criticalValue(alpha / 2) + criticalValue(1 - POWER);
  return Math.ceil((z ** 2 * adjustedMoments(differences).variance) / effect ** 2);
}

function adjustedMoments(differences: readonly number[]): { centre: number; variance: number; n: number } {
  const padded = [...differences, 1, -1];
  const centre = sum(padded) / padded.length;
  const variance = sum(padded.map((value) => (value - centre) ** 2)) / padded.length;
  return { centre, variance, n: padded.length };
}

/** The z that a standard normal exceeds with probability `tail`, to 0.0005 (Abramowitz and Stegun, 26.2.23). */
export function criticalValue(tail: number): number {
  const t = Math.sqrt(-2 * Math.log(tail));
  return (
    t -
    (2.515517 + 0.802853 * t + 0.010328 * t ** 2) / (1 + 1.432788 * t + 0.189269 * t ** 2 + 0.001308 * t ** 3)
  );
}

import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { sum } from "./mean.ts";

/** The exact two-sided McNemar test, from the numbers of cases that only one side passed. */
export function mcnemar(onlyA: number, onlyB: number): number {
  const n = onlyA + onlyB;
  // In logarithms, since 2 to the -n is 0 from about a thousand cases on.
  let logTerm = -n * Math.LN2;
  let tail = Math.exp(logTerm);
  for (let k = 1; k <= Math.min(onlyA, onlyB); k++) {
    logTerm += Math.log((n - k + 1) / k);
    tail += Math.exp(logTerm);
  }
  return Math.min(1, 2 * tail);
}

const PERMUTATIONS = 10_000;
const SEED = 0x5eed;
const ROUNDING = 1e-9;

/**
 * A two-sided paired permutation test: how often swapping the two sides at random, case by case, gives a
 * total difference as large. It is seeded, so the same differences, in any order, give the same p.
 */
export function permutationTest(differences: readonly number[]): number {
  const sizes = differences
    .map(Math.abs)
    .filter(Boolean)
    .sort((a, b) => a - b);
  const observed = Math.abs(sum(differences));
  const random = xoroshiro128plus(SEED);
  // A fresh generator's first bits still show its seed.
  random.jump();
  let asLarge = 0;
  for (let round = 0; round < PERMUTATIONS; round++) {
    let total = 0;
    for (const size of sizes) total += random.next() < 0 ? -size : size;
    if (Math.abs(total) >= observed - ROUNDING) asLarge++;
  }
  return (asLarge + 1) / (PERMUTATIONS + 1);
}

/** Holm's correction, in the order given: it holds the chance of any false winner at the level of one test. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.toSorted((a, b) => a - b);
  const scaled = ascending.map((p, rank) => Math.min(1, p * (pValues.length - rank)));
  return pValues.map((p) => Math.max(...scaled.slice(0, ascending.indexOf(p) + 1)));
}

/** The unbiased estimate of the chance that `k` trials of a case all pass. */
export function passPowerK(passed: number, trials: number, k: number): number {
  let chance = 1;
  for (let i = 0; i < k; i++) chance *= Math.max(0, passed - i) / (trials - i);
  return chance;
}

import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { mcnemar } from "../statistics/significance.ts";
import { compare } from "./compare.ts";

const measures = {
  modes: [],
  malformedCalls: 0,
  stepCount: 1,
  tokens: 1,
  costUsd: 1,
  durationMs: 1,
  scores: {},
};
const RESULTS = { P: "passed", F: "failed", D: "diverged" };
/** A word for each case, and a letter for each trial. */
const side = (name, words: string[]) => ({
  name,
  outcomes: words.flatMap((word, n) =>
    [...word].map((letter) => ({ ...measures, case: `${n}`, id: `${n}`, result: RESULTS[letter] })),
  ),
});
const cases = (...runs: [number, string][]) => runs.flatMap(([count, word]) => Array(count).fill(word));

test.each([
  [23, 78, "3.55e-8"],
  [25, 36, "0.200"],
  [5, 7, "0.774"],
])("McNemar of %i against %i is %s", (a, b, p) => expect(mcnemar(a, b).toPrecision(3)).toBe(p));

test.each([1, 3])(
  "of 1,000 comparisons of a model with itself on %i trials, at most 5% name a winner",
  (trials) => {
    const random = xoroshiro128plus(7);
    let winners = 0;
    for (let round = 0; round < 1000; round++) {
      const chances = Array.from({ length: 60 }, () => uniformFloat64(random));
      const draw = () =>
        chances.map((chance) =>
          Array.from({ length: trials }, () => (uniformFloat64(random) < chance ? "P" : "F")).join(""),
        );
      if (compare(side("a", draw()), [side("b", draw())])[0].verdict !== "inconclusive") winners++;
    }
    // 50, and two standard errors.
    expect(winners).toBeLessThanOrEqual(64);
    expect(winners).toBeGreaterThan(0);
  },
);

test("a clear loss is worse, and more challengers make each harder to call", () => {
  const [baseline, challenger] = [side("a", cases([20, "P"])), side("b", cases([6, "F"], [14, "P"]))];
  expect(compare(baseline, [challenger])[0]).toMatchObject({
    verdict: "worse",
    noWorse: false,
    flipped: { length: 6 },
  });
  expect(compare(baseline, [challenger, baseline])[0]).toMatchObject({
    verdict: "inconclusive",
    casesNeeded: expect.any(Number),
  });
});

test("noWorse needs enough cases, and diverged ones count against it", () => {
  const noWorse = (count, diverged) =>
    compare(
      side("a", cases([count, "P"])),
      [side("b", cases([diverged, "D"], [count - diverged, "P"]))],
      0.05,
    )[0].noWorse;
  expect([noWorse(10, 0), noWorse(200, 0), noWorse(200, 20)]).toEqual([false, true, false]);
});

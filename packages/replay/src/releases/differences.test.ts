import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { ALPHA } from "../statistics/intervals.ts";
import { differencesIn } from "./differences.ts";

const RATES = [0.3, 0.1, 0.05, 0.02, 0.01, 0.002];

function world(seed: number) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const random = () => uniformFloat64(generator);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const times = <Item>(length: number, make: () => Item) => Array.from({ length }, make);

  /** The turns of a conversation share its luck, four times in five. */
  function sample(conversations: number, mostTurns: number, draw: () => number) {
    return times(conversations, () => {
      const luck = draw();
      return times(Math.ceil(random() * mostTurns), () => (random() < 0.8 ? luck : draw()));
    });
  }

  /** Six kinds of failure, a rating, and a cost and a duration with long tails. `factor` scales B's commonest failure. */
  return function compare([a, b]: number[], mostTurns: number, factor = 1) {
    const measure = (group, unit, draw, drawB = draw) => ({
      group,
      unit,
      isBad: group !== "score",
      sides: [sample(a, mostTurns, draw), sample(b, mostTurns, drawB)],
    });
    const fails = (rate: number) => () => Number(random() < rate);
    return differencesIn([
      ...RATES.map((rate, at) =>
        measure("failure", "share", fails(rate), fails(at === 0 ? rate * factor : rate)),
      ),
      measure("score", "number", () => (random() < 0.8 ? 5 : Math.ceil(random() * 4))),
      measure("resource", "usd", () => (random() < 0.02 ? 1 : 0.01)),
      measure("resource", "ms", () => Math.exp(7 + 1.5 * normal())),
    ]);
  };
}

const ROUNDS = 400;

test.each([
  [[20, 20], 1],
  [[20, 200], 1],
  [[100, 100], 1],
  [[25, 25], 10],
  [[60, 60], 4],
])(
  "two identical releases of %j conversations, with up to %i turns, differ at most one time in twenty",
  (sizes, turns) => {
    const compare = world(sizes[0] + sizes[1] + turns);
    const alarms = Array.from({ length: ROUNDS }, () => compare(sizes, turns)).filter(({ differences }) =>
      differences.some(({ direction }) => direction !== "unclear"),
    );
    expect(alarms.length / ROUNDS).toBeLessThanOrEqual(ALPHA);
  },
);

test("a failure that rises from 30% to 51% of 200 runs is called worse four times in five", () => {
  const compare = world(1);
  const verdicts = Array.from({ length: 100 }, () => compare([200, 200], 1, 1.7).verdict);
  expect(verdicts.filter((verdict) => verdict === "worse").length).toBeGreaterThanOrEqual(80);
});

const same = (count: number, value: number) => Array.from({ length: count }, () => [value]);
const only = (group, unit, a, b) => differencesIn([{ group, unit, isBad: true, sides: [a, b] }]);

test("many turns of a few conversations are too few, however unlike they are", () => {
  const { verdict, differences } = only("failure", "share", same(500, 0), [Array(500).fill(1)]);
  expect([verdict, differences[0].change]).toEqual(["too-few", null]);
});

test("no failure on either side leaves room for a difference", () => {
  expect(only("failure", "share", same(30, 0), same(30, 0)).differences[0].change.high).toBeGreaterThan(0.05);
});

test("a release is not better for being cheaper, and equal costs do not differ by their rounding", () => {
  const cheaper = only("resource", "usd", same(50, 2), same(50, 1));
  expect([cheaper.verdict, cheaper.differences[0].direction]).toEqual(["too-few", "lower"]);
  expect(only("resource", "usd", same(5000, 0.1), same(30, 0.1)).differences[0].direction).toBe("unclear");
});

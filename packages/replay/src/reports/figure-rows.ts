import { FAIL_MODES } from "@spanreel/trace/finding";
import type { Figures } from "../compare/figures.ts";
import type { Rate } from "../statistics/intervals.ts";
import { dollars, percent } from "../wording.ts";

const rate = ({ value, low, high, n }: Rate): string =>
  n === 0 ? "unknown" : `${percent(value)} (${percent(low)} to ${percent(high)})`;
const known = (value: number | null | undefined, show: (value: number) => string): string =>
  typeof value === "number" ? show(value) : "unknown";

/** A comparison as a table: a label, and then each side's figure. */
export function figureRows(...sides: Figures[]): string[][] {
  const row = (label: string, cell: (side: Figures) => string | number): string[] => [
    label,
    ...sides.map((side) => String(cell(side))),
  ];
  const k = sides[0]?.passK.k ?? 1;
  const scores = new Set(sides.flatMap(({ meanScores }) => Object.keys(meanScores)));
  return [
    row("Pass rate", (side) => rate(side.passRate)),
    ...(k > 1 ? [row(`pass^${k}`, (side) => percent(side.passK.value))] : []),
    ...FAIL_MODES.map((mode) =>
      row(
        mode.replace(/^./, (first) => first.toUpperCase()),
        (side) => rate(side.modeRates[mode]),
      ),
    ),
    ...[...scores].map((name) =>
      row(`Mean ${name}`, (side) => known(side.meanScores[name], (mean) => mean.toPrecision(3))),
    ),
    row("Malformed calls", (side) => side.malformedCalls),
    row("Mean steps", (side) => known(side.meanSteps, (mean) => mean.toFixed(1))),
    row("Mean tokens", (side) => known(side.meanTokens, (mean) => Math.round(mean).toLocaleString("en-US"))),
    row("Mean latency", (side) => known(side.meanDurationMs, (mean) => `${(mean / 1000).toFixed(2)} s`)),
    row("Cost per pass", (side) => known(side.costPerPassUsd, dollars)),
    row("Paired runs", (side) => side.runs),
    row("Diverged", (side) => side.diverged),
    row("Errored", (side) => side.errors),
    row("Unpaired runs", (side) => side.unpaired),
  ];
}

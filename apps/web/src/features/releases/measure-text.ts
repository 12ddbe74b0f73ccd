import type { Difference } from "@spanreel/replay/releases/differences";
import type { Measure } from "@spanreel/store/releases/measure";
import { formatCost, formatDuration, formatPercent, formatScore, UNKNOWN } from "../../format/numbers.ts";

export type Compared = Difference<Measure>;

const TITLES: Record<string, string> = {
  flagged: "Flagged runs",
  hallucination: "Hallucination",
  loop: "Loop",
  hijack: "Hijack",
  sandbagging: "Sandbagging",
  error: "Errors",
  unfinished: "Unfinished",
  "gave-up": "Gave up",
  cost: "Mean cost",
  duration: "Mean latency",
};
const FORMATS = { share: formatPercent, number: formatScore, usd: formatCost, ms: formatDuration };

export function titleOf({ group, name, unit }: Compared): string {
  if (group !== "score") return TITLES[name] ?? name;
  if (name === "thumbs=false") return "Thumbs down";
  return unit === "number" ? `Mean ${name}` : `Runs with ${name}`;
}

export function formatMean({ unit }: Compared, mean: number | null): string {
  return mean === null ? UNKNOWN : FORMATS[unit](mean);
}

/** With its sign. A change in a share is in percentage points. */
export function formatChange({ unit }: Compared, change: number): string {
  const size = unit === "share" ? (Math.abs(change) * 100).toFixed(1) : FORMATS[unit](Math.abs(change));
  return `${change < 0 ? "−" : "+"}${size}`;
}

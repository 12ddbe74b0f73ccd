import { type Range, startOfRange } from "@spanreel/store/summaries/ranges";

export const RANGES: { value: Range; label: string }[] = [
  { value: "24h", label: "24 hours" },
  { value: "7d", label: "7 days" },
  { value: "30d", label: "30 days" },
  { value: "all", label: "All time" },
];

/** For pages of figures. Lists show all time, until the reader chooses a range. */
export const DEFAULT_RANGE = "7d";

export function rangeOf(given: string | undefined, otherwise: Range = DEFAULT_RANGE): Range {
  return RANGES.find(({ value }) => value === given)?.value ?? otherwise;
}

export function startOf(range: string | undefined): Date | undefined {
  return startOfRange(rangeOf(range));
}

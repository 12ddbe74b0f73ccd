export const RANGES = [
  { value: "24h", label: "24 hours", hours: 24 },
  { value: "7d", label: "7 days", hours: 24 * 7 },
  { value: "30d", label: "30 days", hours: 24 * 30 },
  { value: "all", label: "All time", hours: null },
] as const;

export const DEFAULT_RANGE = "7d";

/** The start of a range, on the hour, since the figures are kept by the hour. */
export function startOf(range: string | undefined): Date | undefined {
  const { hours } = RANGES.find(({ value }) => value === range) ?? RANGES[1];
  return hours === null ? undefined : new Date((Math.floor(Date.now() / 3_600_000) - hours + 1) * 3_600_000);
}

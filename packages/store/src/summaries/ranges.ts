/** The time ranges that end now, by name, in hours. */
export const RANGE_HOURS = { "24h": 24, "7d": 24 * 7, "30d": 24 * 30, all: null };
export type Range = keyof typeof RANGE_HOURS;

const HOUR_MS = 3_600_000;

/** It is on the hour, since the rollups are kept by the hour. */
export function startOfRange(range: Range): Date | undefined {
  const hours = RANGE_HOURS[range];
  return hours === null ? undefined : new Date((Math.floor(Date.now() / HOUR_MS) - hours + 1) * HOUR_MS);
}

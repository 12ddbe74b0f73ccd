/** Stands for a figure that the trace does not have. */
export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const cents = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  maximumSignificantDigits: 2,
});
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const score = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatCount(count: number | null): string {
  return count === null ? UNKNOWN : whole.format(count);
}

export function formatCompact(count: number | null): string {
  return count === null ? UNKNOWN : compact.format(count);
}

export function formatCost(usd: number | null): string {
  if (usd === null) return "unpriced";
  return (usd < 0.1 ? cents : dollars).format(usd);
}

export function formatPercent(share: number | null): string {
  if (share === null) return UNKNOWN;
  return share > 0 && share < 0.001 ? "<0.1%" : percent.format(share);
}

export function formatScore(value: number): string {
  return score.format(value);
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

export function ratio(part: number, total: number): number | null {
  return total === 0 ? null : part / total;
}

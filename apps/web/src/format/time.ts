export type Zone = "local" | "utc";
export type Instant = Date | string | number;

const STYLES = {
  day: { month: "short", day: "numeric" },
  hour: { hour: "2-digit", minute: "2-digit" },
  minute: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" },
  second: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit" },
  full: { dateStyle: "medium", timeStyle: "long" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof STYLES;

export function formatTime(at: Instant, zone: Zone, style: TimeStyle): string {
  const timeZone = zone === "utc" ? "UTC" : undefined;
  return new Date(at).toLocaleString("en", { ...STYLES[style], hourCycle: "h23", timeZone });
}

export function zoneLabel(zone: Zone): string {
  return zone === "utc" ? "UTC" : Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The value of a `datetime-local` field, which has no zone of its own. */
export function toFieldValue(at: Date, zone: Zone): string {
  const offsetMs = zone === "utc" ? 0 : at.getTimezoneOffset() * 60_000;
  return new Date(at.getTime() - offsetMs).toISOString().slice(0, 16);
}

export function fromFieldValue(value: string, zone: Zone): Date | null {
  const at = new Date(zone === "utc" ? `${value}Z` : value);
  return Number.isNaN(at.getTime()) ? null : at;
}

import { attributeToJson } from "./attribute-json.ts";
import { canonicalJson } from "./json.ts";
import type { LogRecord, Span, SpanEvent } from "./span.ts";

/** Log records have no id, so one is known by what it holds. */
function identityOf({ name, time, attributes }: SpanEvent): string {
  return canonicalJson([name, time, attributeToJson(attributes)]);
}

/**
 * Tells apart equal records of one request, which would later be taken for a retry. A conversation is
 * logged within a millisecond, and its user may well have said "yes" twice.
 */
export function numberTwins(logs: readonly LogRecord[]): void {
  const counts = new Map<string, bigint>();
  for (const { traceId, spanId, event } of logs) {
    const key = traceId + spanId + identityOf(event);
    const count = (counts.get(key) ?? 0n) + 1n;
    counts.set(key, count);
    if (count > 1n) event.attributes["spanreel.occurrence"] = count;
  }
}

/** Gives each span its log records as events, once each: by time, and then in the order given. */
export function withLogs(spans: readonly Span[], logs: readonly LogRecord[]): Span[] {
  if (logs.length === 0) return [...spans];
  const bySpan = new Map<string, SpanEvent[]>();
  for (const { traceId, spanId, event } of logs) {
    const events = bySpan.get(traceId + spanId) ?? [];
    bySpan.set(traceId + spanId, events);
    events.push(event);
  }
  return spans.map((span) => {
    const logged = bySpan.get(span.traceId + span.spanId);
    if (!logged) return span;
    const added = new Map(logged.map((event) => [identityOf(event), event]));
    for (const event of span.events) added.delete(identityOf(event));
    return { ...span, events: [...span.events, ...added.values()].sort((a, b) => Number(a.time - b.time)) };
  });
}

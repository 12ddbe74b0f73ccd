import exported from "@spanreel/demo/recorded/smollm2-1.7b" with { type: "json" };
import { Attr, groupBy, type Span, toNanos } from "@spanreel/trace";
import { readRequest } from "@spanreel/trace/otlp";

/** Traces of the built-in agent on a real model, as a server exported them after `npm run bench:model`. */
export function realRuns(): Span[][] {
  return [...groupBy(readRequest(exported, "traces").spans, ({ traceId }) => traceId).values()];
}

/** A trace as part of the demo: moved so that it starts at `time`, and marked so that it goes with the rest. */
export function asDemo(spans: Span[], time: number): Span[] {
  const start = spans.find(({ parentSpanId }) => !parentSpanId)?.startTime ?? 0n;
  const shift = toNanos(time) - start;
  return spans.map((span) => ({
    ...span,
    startTime: span.startTime + shift,
    endTime: span.endTime + shift,
    events: span.events.map((event) => ({ ...event, time: event.time + shift })),
    attributes: { ...span.attributes, [Attr.demo]: true },
  }));
}

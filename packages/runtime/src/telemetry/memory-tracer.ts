import { randomBytes } from "node:crypto";
import { type Attributes, type Source, type Span, StatusCode, toNanos } from "@spanreel/trace";
import type { OpenSpan, SpanAttributes, Tracer } from "./tracer.ts";

const SOURCE: Source = { resource: {}, scope: { name: "spanreel", version: "", attributes: {} } };
const INTERNAL = 1;

/** Keeps the spans of one trace and sends nothing. */
export function memoryTracer(traceId = newTraceId()): Tracer & { spans: Span[] } {
  const spans: Span[] = [];
  return { spans, ...localTracer(traceId, spans) };
}

/** Gives a run its ids, and keeps nothing. */
export function silentTracer(): Tracer {
  return localTracer(newTraceId(), undefined);
}

function newTraceId(): string {
  return randomBytes(16).toString("hex");
}

/** Span ids count up, so that equal runs give equal spans. */
function localTracer(traceId: string, spans: Span[] | undefined): Tracer {
  let opened = 0;

  function open(name: string, startedAt: number, parentSpanId: string | null): OpenSpan {
    const spanId = (++opened).toString(16).padStart(16, "0");
    return {
      traceId,
      spanId,
      child: (childName, at) => open(childName, at, spanId),
      within: (work) => work(),
      end({ at, attributes, error }): void {
        spans?.push({
          traceId,
          spanId,
          parentSpanId,
          name,
          kind: INTERNAL,
          startTime: toNanos(startedAt),
          endTime: toNanos(at),
          status: { code: error === null ? StatusCode.unset : StatusCode.error, message: error ?? "" },
          attributes: toOtlp(attributes),
          droppedAttributes: 0,
          events: [],
          links: [],
          source: SOURCE,
        });
      },
    };
  }

  return { start: (name, at) => open(name, at, null) };
}

function toOtlp(attributes: SpanAttributes): Attributes {
  const values: Attributes = {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    values[key] = typeof value === "number" && Number.isInteger(value) ? BigInt(value) : value;
  }
  return values;
}

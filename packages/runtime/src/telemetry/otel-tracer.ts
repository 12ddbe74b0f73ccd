import {
  type Context,
  context,
  type HrTime,
  type Tracer as OtelTracer,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import type { TelemetryConfig } from "../config.ts";
import { destinationOf } from "./destination.ts";
import { silentTracer } from "./memory-tracer.ts";
import { pipelineTo } from "./pipeline.ts";
import type { OpenSpan, Tracer } from "./tracer.ts";

/** Joins the host application's tracer provider if it has one, unless a server is named here. */
export async function tracerFor(config: TelemetryConfig): Promise<Tracer> {
  const destination = destinationOf(config);
  if (!destination) return silentTracer();
  const { url, headers } = destination;
  const tracer =
    config.url === undefined && hostHasProvider()
      ? trace.getTracer("spanreel")
      : (await pipelineTo(url, headers)).tracer;
  return { start: (name, at) => open(tracer, name, at, context.active()) };
}

/** The API keeps its registrations here, so that its several copies in one process agree. */
export function hostHasProvider(): boolean {
  return Boolean(Reflect.get(globalThis, Symbol.for("opentelemetry.js.api.1"))?.trace);
}

function open(tracer: OtelTracer, name: string, at: number, parent: Context): OpenSpan {
  const kind = name.startsWith("chat ") ? SpanKind.CLIENT : SpanKind.INTERNAL;
  const span = tracer.startSpan(name, { kind, startTime: toHrTime(at) }, parent);
  const inside = trace.setSpan(parent, span);
  const { traceId, spanId } = span.spanContext();
  return {
    traceId,
    spanId,
    child: (childName, childAt) => open(tracer, childName, childAt, inside),
    within: (work) => context.with(inside, work),
    end({ at: endedAt, attributes, error }): void {
      for (const [key, value] of Object.entries(attributes))
        if (value !== undefined) span.setAttribute(key, value);
      if (error !== null) span.setStatus({ code: SpanStatusCode.ERROR, message: error });
      span.end(toHrTime(endedAt));
    },
  };
}

function toHrTime(millis: number): HrTime {
  const micros = Math.round(millis * 1000);
  return [Math.floor(micros / 1e6), (micros % 1e6) * 1000];
}

import type { Tracer } from "@opentelemetry/api";
import type { tracing as sdk } from "@opentelemetry/sdk-node";
import { postSpans } from "./post-spans.ts";
import { SpanQueue } from "./span-queue.ts";

/** The way to one server. It is private: the process's own OpenTelemetry set-up is left alone. */
interface Pipeline {
  tracer: Tracer;
  /** Gives how many spans have been dropped since the last time. */
  flush(): Promise<number>;
}

/** Shared with any other copy of the SDK in the process, so that one `flush` covers them all. */
const REGISTRY = Symbol.for("spanreel.pipelines");
const pipelines: Map<string, Promise<Pipeline>> = Reflect.get(globalThis, REGISTRY) ?? new Map();
Reflect.set(globalThis, REGISTRY, pipelines);

export function pipelineTo(url: string, access: Record<string, string>): Promise<Pipeline> {
  const key = JSON.stringify([url, access]);
  const pipeline = pipelines.get(key) ?? createPipeline(url.replace(/\/+$/, ""), access);
  pipelines.set(key, pipeline);
  return pipeline;
}

/**
 * Sends every span that has ended. Call it before a process is frozen or made to exit; one that ends by itself
 * flushes anyway. It never throws. Spans in a host's tracer provider are flushed by that provider.
 */
export async function flush(): Promise<{ dropped: number }> {
  const counts = await Promise.all([...pipelines.values()].map(async (pipeline) => (await pipeline).flush()));
  return { dropped: counts.reduce((sum, count) => sum + count, 0) };
}

async function createPipeline(url: string, access: Record<string, string>): Promise<Pipeline> {
  const { resources, tracing } = await import("@opentelemetry/sdk-node");
  const { JsonTraceSerializer } = await import("@opentelemetry/otlp-transformer");
  // JSON, since protobuf cannot carry a lone surrogate and a replay needs each result unchanged.
  const queue = new SpanQueue<sdk.ReadableSpan>(url, (spans) =>
    postSpans(spans, JsonTraceSerializer.serializeRequest, `${url}/v1/traces`, access),
  );
  const nothing = async (): Promise<void> => {};
  const provider = new tracing.BasicTracerProvider({
    resource: resources
      .defaultResource()
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [
      { onStart: nothing, onEnd: (span): void => queue.add(span), forceFlush: nothing, shutdown: nothing },
    ],
  });
  process.on("beforeExit", () => void queue.flush());
  return { tracer: provider.getTracer("spanreel"), flush: () => queue.flush() };
}

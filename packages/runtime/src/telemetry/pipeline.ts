import type { Tracer } from "@opentelemetry/api";
import { messageOf } from "@spanreel/trace";
import { warn } from "../warn.ts";
import { postSpans } from "./post-spans.ts";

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
  const { core, resources, tracing } = await import("@opentelemetry/sdk-node");
  const { JsonTraceSerializer } = await import("@opentelemetry/otlp-transformer");
  const count = { ended: 0, accounted: 0 };
  const sending = new Set<Promise<void>>();

  const batcher = new tracing.BatchSpanProcessor(
    {
      export(spans, done): void {
        // JSON, since protobuf cannot carry a lone surrogate and a replay needs each result unchanged.
        const sent = postSpans(
          spans,
          (some) => JsonTraceSerializer.serializeRequest(some),
          `${url}/v1/traces`,
          access,
        )
          .then(
            () => {
              count.accounted += spans.length;
            },
            (error: unknown) =>
              warn(`Spans are being dropped: ${url} did not take them (${messageOf(error)}).`),
          )
          .finally(() => {
            sending.delete(sent);
            done({ code: core.ExportResultCode.SUCCESS });
          });
        sending.add(sent);
      },
      shutdown: async (): Promise<void> => {},
    },
    { scheduledDelayMillis: 500, maxExportBatchSize: 256, maxQueueSize: 32_768 },
  );
  const nothing = async (): Promise<void> => {};
  const counter = {
    onStart: nothing,
    onEnd: (): void => void count.ended++,
    forceFlush: nothing,
    shutdown: nothing,
  };
  const provider = new tracing.BasicTracerProvider({
    resource: resources
      .defaultResource()
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    spanProcessors: [counter, batcher],
  });

  async function flushPipeline(): Promise<number> {
    const { ended } = count;
    await batcher.forceFlush().catch(nothing);
    await Promise.all(sending);
    const dropped = Math.max(0, ended - count.accounted);
    count.accounted += dropped;
    if (dropped > 0) warn(`${dropped} spans did not reach ${url}.`);
    return dropped;
  }

  process.on("beforeExit", () => {
    if (count.ended > count.accounted) void flushPipeline();
  });
  return { tracer: provider.getTracer("spanreel"), flush: flushPipeline };
}

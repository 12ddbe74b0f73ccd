import { deriveRun } from "../derive/derive-run.ts";
import { LIMITS } from "../limits.ts";
import { withLogs } from "../logs.ts";
import type { PriceOverrides } from "../prices/overrides.ts";
import type { Run } from "../run.ts";
import type { Batch, Span } from "../span.ts";
import { type ReadOptions, readTraceFiles } from "./read-files.ts";

export interface ReadRunsOptions extends ReadOptions {
  prices?: PriceOverrides;
  /** Told of each file or line that cannot be read. The rest still is. */
  onProblem(message: string): void;
}

/** Each run in some files, once. A chat log's comes at once; OTLP's at the end, since any file may add to it. */
export async function* readRuns(paths: readonly string[], options: ReadRunsOptions): AsyncGenerator<Run> {
  const { prices, onProblem } = options;
  const derive = (spans: Span[]): Run => deriveRun(spans, { silent: true, prices });
  const given = new Set<string>();
  const traces = new Map<string, Batch>();
  const traceOf = (id: string): Batch => {
    const trace = traces.get(id) ?? { spans: [], logs: [] };
    traces.set(id, trace);
    return trace;
  };

  for await (const entry of readTraceFiles(paths, options)) {
    if (entry.type === "annotations") continue;
    if (entry.type === "problem") onProblem(entry.message);
    else if (entry.whole) {
      const id = entry.batch.spans[0]?.traceId ?? "";
      if (!given.has(id)) yield derive(entry.batch.spans);
      given.add(id);
    } else {
      for (const span of entry.batch.spans) traceOf(span.traceId).spans.push(span);
      for (const log of entry.batch.logs) traceOf(log.traceId).logs.push(log);
    }
  }

  for (const [id, { spans, logs }] of traces) {
    traces.delete(id);
    if (given.has(id)) continue;
    if (spans.length === 0)
      onProblem(`trace ${id} has log records but no spans: name the file that holds them too`);
    else if (new Set(spans.map(({ spanId }) => spanId)).size > LIMITS.spansPerTrace) {
      onProblem(`trace ${id} has over ${LIMITS.spansPerTrace} spans`);
    } else yield derive(withLogs(spans, logs));
  }
}

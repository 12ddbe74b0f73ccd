import { deriveRun } from "../derive/derive-run.ts";
import { LIMITS } from "../limits.ts";
import { withLogs } from "../logs.ts";
import type { PriceOverrides } from "../prices/overrides.ts";
import type { Run } from "../run.ts";
import type { Batch, Span } from "../span.ts";
import { strayKeyOf, wrappedKeysOf } from "../strays.ts";
import { inputsAt, type ReadOptions, readInputs } from "./read-files.ts";
import { Survey } from "./survey.ts";

export interface ReadRunsOptions extends ReadOptions {
  prices?: PriceOverrides;
  /** Told of each file or line that cannot be read. The rest still is. */
  onProblem(message: string): void;
  /** Told of each file in a folder that holds no traces. */
  onSkipped?(name: string): void;
}

/** Each run in some files, once, as soon as the last of its records has been read. */
export async function* readRuns(paths: readonly string[], options: ReadRunsOptions): AsyncGenerator<Run> {
  const { prices, onProblem, onSkipped, onProgress } = options;
  const inputs = await inputsAt(paths);
  const survey = await Survey.of(inputs, { onProgress: (done, total) => onProgress?.(done, 2 * total) });
  const given = new Set<string>();
  // A run that is one bare call waits until the end, since another trace may turn out to report that call.
  const lone: Run[] = [];
  const wrapped = new Set<string | null>();
  const traces = new Map<string, Batch>();
  const traceOf = (id: string): Batch => {
    const trace = traces.get(id) ?? { spans: [], logs: [] };
    traces.set(id, trace);
    return trace;
  };

  function* runOf(spans: Span[]): Generator<Run> {
    const id = spans[0]?.traceId ?? "";
    if (given.has(id)) return;
    given.add(id);
    const run = deriveRun(spans, { silent: true, prices });
    for (const key of wrappedKeysOf(run)) wrapped.add(key);
    if (strayKeyOf(run) === null) yield run;
    else lone.push(run);
  }
  function* finish(id: string): Generator<Run> {
    const { spans, logs } = traceOf(id);
    traces.delete(id);
    if (given.has(id)) return;
    if (spans.length === 0)
      onProblem(`trace ${id} has log records but no spans: name the file that holds them too`);
    else if (new Set(spans.map(({ spanId }) => spanId)).size > LIMITS.spansPerTrace)
      onProblem(`trace ${id} has over ${LIMITS.spansPerTrace} spans`);
    else yield* runOf(withLogs(spans, logs));
  }

  for await (const entry of readInputs(inputs, {
    onProgress: (done, total) => onProgress?.(total + done, 2 * total),
    wants: (log) => survey.isLatest(log),
  })) {
    if (entry.type === "problem") onProblem(entry.message);
    else if (entry.type === "skipped") onSkipped?.(entry.name);
    else if (entry.type === "log") yield* runOf(entry.spans);
    else if (entry.type === "batch") {
      for (const span of entry.batch.spans) traceOf(span.traceId).spans.push(span);
      for (const log of entry.batch.logs) traceOf(log.traceId).logs.push(log);
      for (const id of survey.completedBy(entry.batch)) yield* finish(id);
    }
  }
  for (const id of traces.keys()) yield* finish(id);
  yield* lone.filter((run) => !wrapped.has(strayKeyOf(run)));
}

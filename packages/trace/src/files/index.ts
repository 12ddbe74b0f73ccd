export { logToLine } from "../importers/otlp.ts";
export type { Entry } from "./entry.ts";
export { loadPrices } from "./load-prices.ts";
export { type ReadOptions, readTraceFiles } from "./read-files.ts";
export { type ReadRunsOptions, readRuns } from "./read-runs.ts";
export { readTraceStream } from "./read-stream.ts";

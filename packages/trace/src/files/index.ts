export { loadPrices } from "./load-prices.ts";
export { type ReadOptions, readTraceFiles } from "./read-files.ts";
export { type ReadRunsOptions, readRuns } from "./read-runs.ts";
export { type Entry, readTraceStream } from "./read-stream.ts";

export type { SpanRole } from "../dialects/facts.ts";
export { contextWindowOf, costOf, isPriced, overrideFor } from "../prices/cost.ts";
export { type DeriveOptions, deriveRun, runOfTree } from "./derive-run.ts";
export { errorOf } from "./span-steps.ts";
export { type SpanNode, spanTree } from "./tree.ts";

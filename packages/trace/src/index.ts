// The types and the small pure functions, which a browser can load too. The rest has its own entry points.
export * from "./attribute-json.ts";
export * from "./attributes.ts";
export * from "./closing-call.ts";
export * from "./derive/totals.ts";
export * from "./finding.ts";
export * from "./group-by.ts";
export * from "./json.ts";
export * from "./limits.ts";
export * from "./logs.ts";
export * from "./message.ts";
export * from "./prices/overrides.ts";
export * from "./run.ts";
export * from "./span.ts";
export * from "./step.ts";
export * from "./strays.ts";
export * from "./summary.ts";
export * from "./user-error.ts";

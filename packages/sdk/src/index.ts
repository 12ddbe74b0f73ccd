export * from "./detect.ts";
export * from "./models.ts";
export * from "./replay.ts";
export * from "./runtime.ts";
export * from "./tools.ts";
export * from "./trace.ts";

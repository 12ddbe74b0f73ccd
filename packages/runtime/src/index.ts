export type * from "./config.ts";
export { type Ending, Halt } from "./halt.ts";
export type { Harness } from "./harness.ts";
export { memoryTracer } from "./telemetry/memory-tracer.ts";
export { type Tool, type ToolContext, type ToolSpec, tool } from "./tools/tool.ts";
export { type ErrorClass, ToolError } from "./tools/tool-error.ts";
export type { ToolResult } from "./tools/tool-result.ts";
export { findInstruction } from "@spanreel/detect";

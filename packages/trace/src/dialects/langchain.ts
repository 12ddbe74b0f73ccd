import { asObject, asString, dig, type Json, type JsonObject } from "../json.ts";
import type { SpanFacts } from "./facts.ts";

/** As a tool's output, LangChain's instrumentations record the message that it made of the result. */
export function toolMessageFacts(output: Json | undefined): SpanFacts {
  const wrapped = dig(output, "output") ?? output;
  const message = asObject(
    dig(wrapped, "kwargs") ??
      (dig(wrapped, "type") === "tool" ? (dig(wrapped, "data") ?? wrapped) : undefined),
  );
  return {
    tool: asString(message?.name),
    callId: asString(message?.tool_call_id),
    result: message?.content,
    failed: message?.status === "error" || undefined,
  };
}

/** LangChain and LangGraph keep their own state among the user's metadata. */
const FRAMEWORK_METADATA = /^(?:langgraph_|ls_|lc_|checkpoint_|__)|^versions$/;

export function withoutFrameworkMetadata(metadata: JsonObject | undefined): JsonObject | undefined {
  return (
    metadata && Object.fromEntries(Object.entries(metadata).filter(([key]) => !FRAMEWORK_METADATA.test(key)))
  );
}

import { asObject, asString, dig, type Json } from "../json.ts";
import type { SpanFacts } from "./facts.ts";

/** As a tool's output, LangChain's instrumentations record the message that it made of the result. */
export function toolMessageFacts(output: Json | undefined): SpanFacts {
  const wrapped = dig(output, "output") ?? output;
  const message = asObject(
    dig(wrapped, "kwargs") ?? (dig(wrapped, "type") === "tool" ? dig(wrapped, "data") : undefined),
  );
  return {
    tool: asString(message?.name),
    callId: asString(message?.tool_call_id),
    result: message?.content,
    failed: message?.status === "error" || undefined,
  };
}

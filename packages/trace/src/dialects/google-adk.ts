import { asObject, asString, dig, type JsonObject, unwrapJson } from "../json.ts";
import type { Span } from "../span.ts";
import { jsonAt, type SpanFacts, textAt } from "./facts.ts";
import { rawUsage } from "./raw-usage.ts";

/** Google's Agent Development Kit. */
export function googleAdk({ attributes, name }: Span): SpanFacts | null {
  if (!("gcp.vertex.agent.llm_request" in attributes || "gcp.vertex.agent.tool_response" in attributes)) {
    return null;
  }
  // It sums up a round of parallel calls in one more tool span.
  if (/\(merged(?: tools)?\)$/.test(name)) return { role: "iteration" };
  const field = (key: string): JsonObject | undefined =>
    asObject(unwrapJson(jsonAt(attributes, `gcp.vertex.agent.${key}`)));
  const [request, response] = [field("llm_request"), field("llm_response")];
  const isTool = "gcp.vertex.agent.tool_call_args" in attributes;
  return {
    role: isTool ? "tool" : "model",
    conversationId: textAt(attributes, "gcp.vertex.agent.session_id"),
    system: dig(request, "config", "system_instruction"),
    input: request?.contents,
    tools: dig(request, "config", "tools"),
    output: response?.content,
    stopReason: asString(response?.finish_reason),
    ...rawUsage(response?.usage_metadata),
    arguments: field("tool_call_args"),
    result: field("tool_response"),
    contentSetting: "set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true",
  };
}

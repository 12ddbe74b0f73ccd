import { asArray, asString, dig, type JsonObject, unwrapJson } from "../json.ts";
import type { Span } from "../span.ts";
import { fromMetadata, jsonAt, type SpanFacts, textAt } from "./facts.ts";
import { fieldsUnder, listUnder } from "./flattened.ts";

/** Traceloop's OpenLLMetry, which flattened messages before it took up the GenAI conventions. */
export function openLlmetry({ attributes: at, source }: Span): SpanFacts | null {
  const isOwn =
    /traceloop/i.test(source.scope.name) || "llm.request.type" in at || "traceloop.span.kind" in at;
  if (!isOwn && !("gen_ai.prompt.0.role" in at)) return null;
  const facts: SpanFacts = {
    ...fromMetadata(fieldsUnder(at, "traceloop.association.properties.")),
    contentSetting: "set TRACELOOP_TRACE_CONTENT=true",
  };
  const name = textAt(at, "traceloop.entity.name");
  if (at["traceloop.span.kind"] === "agent") return { ...facts, role: "agent", agent: name };
  if (at["traceloop.span.kind"] === "tool") {
    const input = unwrapJson(jsonAt(at, "traceloop.entity.input"));
    const positional = asArray(dig(input, "args"));
    return {
      ...facts,
      role: "tool",
      tool: name,
      arguments: dig(input, "inputs") ?? positional?.[0] ?? dig(input, "kwargs") ?? input,
      result: jsonAt(at, "traceloop.entity.output"),
    };
  }
  const replies = listUnder(at, "gen_ai.completion.");
  return {
    ...facts,
    role: /^(?:chat|completion)$/.test(textAt(at, "llm.request.type") ?? "") ? "model" : undefined,
    input: listUnder(at, "gen_ai.prompt.")?.map(toMessage),
    output: replies?.slice(0, 1).map(toMessage),
    tools: listUnder(at, "llm.request.functions."),
    stopReason: asString(replies?.[0]?.finish_reason),
    inputExcludesCache: source.scope.name === "@traceloop/instrumentation-anthropic" || undefined,
  };
}

/** Content is written with `JSON.stringify`, unless it was a string. */
function toMessage(fields: JsonObject): JsonObject {
  const blocks = asArray(unwrapJson(fields.content));
  const areBlocks = blocks?.length && blocks.every((block) => dig(block, "type"));
  return {
    ...fields,
    content: areBlocks ? blocks : fields.content === "null" ? null : (fields.content ?? null),
    tool_calls: listUnder(fields, "tool_calls.") ?? [],
  };
}

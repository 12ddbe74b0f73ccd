import { asArray, asString, dig, type Json, type JsonObject, unwrapJson } from "../json.ts";
import type { Attributes, Span } from "../span.ts";
import { fromMetadata, jsonAt, type SpanFacts, textAt } from "./facts.ts";
import { fieldsUnder, listUnder } from "./flattened.ts";
import { toolMessageFacts } from "./langchain.ts";

const PYTHON_SCOPE = /^opentelemetry\.instrumentation\.(?:anthropic|openai\.v1)$/;

/** Traceloop's OpenLLMetry, which flattened messages before it took up the GenAI conventions. */
export function openLlmetry({ attributes: at, source }: Span): SpanFacts | null {
  const isOwn =
    /traceloop/i.test(source.scope.name) || "llm.request.type" in at || "traceloop.span.kind" in at;
  const isForPython = PYTHON_SCOPE.test(source.scope.name);
  if (!isOwn && !isForPython && !("gen_ai.prompt.0.role" in at)) return null;
  const facts: SpanFacts = {
    omitsProviderTools: (isForPython && mayHaveProviderTools(at)) || undefined,
    ...fromMetadata(fieldsUnder(at, "traceloop.association.properties.")),
    contentSetting: "set TRACELOOP_TRACE_CONTENT=true",
  };
  const name = textAt(at, "traceloop.entity.name");
  if (at["traceloop.span.kind"] === "agent") return { ...facts, role: "agent", agent: name };
  const isTool =
    at["traceloop.span.kind"] === "tool" || (name && at["gen_ai.operation.name"] === "execute_tool");
  if (isTool) return { ...facts, ...toolFacts(at, name) };
  const replies = listUnder(at, "gen_ai.completion.");
  return {
    ...facts,
    role: /^(?:chat|completion)$/.test(textAt(at, "llm.request.type") ?? "") ? "model" : undefined,
    input: listUnder(at, "gen_ai.prompt.")?.map(toMessage) ?? responsesInput(at),
    output: replies?.slice(0, 1).map(toMessage),
    tools: listUnder(at, "llm.request.functions."),
    stopReason: asString(replies?.[0]?.finish_reason),
    inputExcludesCache: source.scope.name === "@traceloop/instrumentation-anthropic" || undefined,
  };
}

/**
 * For the Messages and Responses APIs, it records neither an MCP server on offer nor what the provider ran. A
 * request that shows no tools may thus have had only those.
 */
function mayHaveProviderTools(at: Attributes): boolean {
  const hasTools = "gen_ai.tool.definitions" in at || "llm.request.functions.0.name" in at;
  return !hasTools && /^(?:msg|resp)_/.test(textAt(at, "gen_ai.response.id") ?? "");
}

/** Its LangChain instrumentation names a tool by its class. With no name, the call's arguments have to place it. */
function toolFacts(at: Attributes, name: string | undefined): SpanFacts {
  const input = unwrapJson(jsonAt(at, "traceloop.entity.input"));
  const output = jsonAt(at, "traceloop.entity.output");
  const message = toolMessageFacts(unwrapJson(output));
  return {
    ...message,
    role: "tool",
    tool: /^Dynamic(?:Structured)?Tool$/.test(name ?? "") ? (message.tool ?? "") : name,
    arguments: dig(input, "inputs") ?? dig(input, "args", 0) ?? dig(input, "kwargs") ?? input,
    result: message.result ?? output,
  };
}

/** For OpenAI's Responses API, it writes the whole list of items as the text of one message. */
function responsesInput(at: Attributes): Json | undefined {
  if (!textAt(at, "gen_ai.response.id")?.startsWith("resp_")) return undefined;
  const last = asArray(unwrapJson(jsonAt(at, "gen_ai.input.messages")))?.at(-1);
  const items = asArray(unwrapJson(dig(last, "parts", 0, "content")));
  return items?.length && items.every((item) => dig(item, "role") ?? dig(item, "type")) ? items : undefined;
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

import { asArray, asObject, unwrapJson } from "../json.ts";
import type { Span } from "../span.ts";
import { jsonAt, type SpanFacts } from "./facts.ts";

/** Mozilla's any-agent, which puts a reply, the calls asked for and a tool's result all in `gen_ai.output`. */
export function anyAgent({ attributes }: Span): SpanFacts | null {
  if (!("gen_ai.output" in attributes || "gen_ai.tool.args" in attributes)) return null;
  const output = jsonAt(attributes, "gen_ai.output") ?? null;
  const calls = asArray(unwrapJson(output))?.filter((call) => asObject(call)?.["tool.name"]);
  return {
    output: { role: "assistant", ...(calls?.length ? { tool_calls: calls } : { content: output }) },
    arguments: jsonAt(attributes, "gen_ai.tool.args"),
    result: output,
  };
}

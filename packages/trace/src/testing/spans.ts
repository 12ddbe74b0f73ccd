import type { Attributes, Span } from "../span.ts";

const SOURCE = { resource: {}, scope: { name: "test", version: "", attributes: {} } };
export const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";

export const spanId = (n: number) => n.toString(16).padStart(16, "0");

/** Span number `n`, which starts at second `n` unless told otherwise. */
export function span(
  n: number,
  parent: number | null,
  attributes: Attributes = {},
  more: Partial<Span> & { at?: [number, number] } = {},
): Span {
  const { at = [n, n + 0.5], ...rest } = more;
  const nanos = (seconds: number) => 1_790_000_000_000_000_000n + BigInt(seconds * 1e9);
  return {
    traceId: TRACE_ID,
    spanId: spanId(n),
    parentSpanId: parent === null ? null : spanId(parent),
    name: `span ${n}`,
    kind: 1,
    startTime: nanos(at[0]),
    endTime: nanos(at[1]),
    status: { code: 0, message: "" },
    attributes,
    droppedAttributes: 0,
    events: [],
    links: [],
    source: SOURCE,
    ...rest,
  };
}

export const said = (role: string, content: string) => ({ role, parts: [{ type: "text", content }] });
export const asked = (name: string, args: object, id = "c1") => ({
  role: "assistant",
  parts: [{ type: "tool_call", id, name, arguments: args }],
});

export const agent = (name: string) => ({
  "gen_ai.operation.name": "invoke_agent",
  "gen_ai.agent.name": name,
});

export const chat = (input: object[], output: object, more: Attributes = {}) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.provider.name": "anthropic",
  "gen_ai.request.model": "claude-haiku-4-5",
  "gen_ai.input.messages": JSON.stringify(input),
  "gen_ai.output.messages": JSON.stringify([output]),
  "gen_ai.usage.input_tokens": 100n,
  "gen_ai.usage.output_tokens": 10n,
  ...more,
});

export const toolRun = (name: string, args: object, result: string, id = "c1") => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": name,
  "gen_ai.tool.call.id": id,
  "gen_ai.tool.call.arguments": JSON.stringify(args),
  "gen_ai.tool.call.result": result,
});

import { asArray, asObject, dig, isObject, type Json, toText, unwrapJson } from "../json.ts";
import { readMessages } from "../messages/messages.ts";
import { type Source, type Span, StatusCode } from "../span.ts";
import { hexId, jsonText, known, latest, type MaybeAttributes } from "./fields.ts";

/** A span as another product exports it, under that product's ids. */
export interface ExportedSpan {
  traceId: string;
  id: string;
  parentId: string | undefined;
  name: string;
  startTime: bigint;
  endTime: bigint;
  /** Undefined if it did not fail. */
  error: string | undefined;
  attributes: MaybeAttributes;
}

export function sourceNamed(format: string): Source {
  return { resource: {}, scope: { name: `spanreel.${format}`, version: "", attributes: {} } };
}

export function spanOf(exported: ExportedSpan, source: Source): Span {
  const { traceId, id, parentId, name, startTime, endTime, error, attributes } = exported;
  return {
    traceId: hexId(traceId, 32),
    spanId: hexId(id, 16),
    parentSpanId: parentId === undefined ? null : hexId(parentId, 16),
    name,
    kind: 1,
    startTime,
    endTime: latest([startTime, endTime]),
    status: { code: error === undefined ? StatusCode.unset : StatusCode.error, message: error ?? "" },
    attributes: known(attributes),
    droppedAttributes: 0,
    events: [],
    links: [],
    source,
  };
}

/** What a model was sent and what it answered, each as a client's arguments and result or as bare messages. */
export function exchangeAttributes(input: Json | undefined, output: Json | undefined): MaybeAttributes {
  const request = asObject(input) ?? {};
  const sent =
    request.messages ?? request.input ?? request.contents ?? request.prompts ?? request.prompt ?? input;
  const answered =
    dig(output, "choices", 0) ??
    dig(output, "candidates", 0, "content") ??
    dig(output, "output") ??
    dig(output, "messages") ??
    output;
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.system_instructions": jsonText(readable(request.system ?? request.instructions, "system")),
    "gen_ai.tool.definitions": jsonText(asArray(request.tools)),
    "gen_ai.input.messages": jsonText(readable(sent, "user")),
    "gen_ai.output.messages": jsonText(readable(answered, "assistant")),
  };
}

/** Messages as they are. Anything else, such as structured output, becomes the text of one. */
function readable(value: Json | undefined, role: "system" | "user" | "assistant"): Json | undefined {
  if (value === undefined || value === null) return undefined;
  const isMessage = (item: Json): boolean =>
    Array.isArray(item) ||
    (isObject(item) && ["role", "type", "content", "message", "tool_calls"].some((key) => key in item));
  const items = asArray(value) ?? [value];
  return items.every(isMessage) ? items : [{ role, content: items.map(toText).join("\n\n") }];
}

/** The task and the answer of a whole run, from the arguments and the result of the function that made it. */
export function runAttributes(input: Json | undefined, output: Json | undefined): MaybeAttributes {
  const said = (value: Json | undefined, role: "user" | "assistant"): string | undefined => {
    const fields = Object.values(asObject(value) ?? {});
    const content = dig(value, "messages") ?? (fields.length === 1 ? fields[0] : value);
    if (typeof content === "string") return jsonText([{ role, content }]);
    const last = readMessages(unwrapJson(content), role).at(-1);
    return last?.role === role
      ? jsonText([{ role, parts: last.parts.map((part) => ({ ...part })) }])
      : undefined;
  };
  return {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.input.messages": said(input, "user"),
    "gen_ai.output.messages": said(output, "assistant"),
  };
}

/** A tool's result, out of the message that LangChain makes of it. */
export function toolAttributes(
  name: string,
  input: Json | undefined,
  output: Json | undefined,
): MaybeAttributes {
  const fields = asObject(dig(output, "kwargs") ?? output) ?? {};
  const message = "tool_call_id" in fields ? fields : { content: output ?? null };
  return {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.id": typeof message.tool_call_id === "string" ? message.tool_call_id : undefined,
    "gen_ai.tool.call.arguments": textOrNothing(input),
    "gen_ai.tool.call.result": textOrNothing(message.content),
    "error.type": message.status === "error" ? "error" : undefined,
  };
}

export function textOrNothing(value: Json | undefined): string | undefined {
  return value === undefined || value === null ? undefined : toText(value);
}

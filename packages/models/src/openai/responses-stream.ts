import { asArray, asObject, asString, dig, isObject, type Json, type JsonObject } from "@spanreel/trace";
import type { Delta, ModelRequest } from "../model.ts";
import { BrokenOff, Refusal } from "../refusal.ts";
import { piecesOf, type ServerEvent, typedEvent } from "../serving/api.ts";

type Event = [type: string, fields: object];

const DELTAS = new Map<Json | undefined, Delta["type"]>([
  ["response.output_text.delta", "text"],
  ["response.reasoning_text.delta", "reasoning"],
  ["response.reasoning_summary_text.delta", "reasoning"],
]);

/** The last event of a stream holds the whole response, though some servers leave its output out. */
export async function foldStream(
  events: AsyncIterable<Json>,
  onDelta?: ModelRequest["onDelta"],
): Promise<unknown> {
  const items: Json[] = [];
  for await (const event of events) {
    const type = dig(event, "type");
    const response = asObject(dig(event, "response"));
    const [kind, text] = [DELTAS.get(type), asString(dig(event, "delta"))];
    if (kind && text) onDelta?.({ type: kind, text });
    if (type === "response.output_item.done") items.push(dig(event, "item") ?? null);
    if (type === "error" || type === "response.failed") throw new Refusal(null, response ?? event);
    if (type === "response.completed" || type === "response.incomplete")
      return { ...response, output: asArray(response?.output)?.length ? response?.output : items };
  }
  throw new BrokenOff();
}

export function writeStream(response: JsonObject): ServerEvent[] {
  const begun = { response: { ...response, status: "in_progress", output: [], usage: null } };
  const events: Event[] = [
    ["created", begun],
    ["in_progress", begun],
    ...(asArray(response.output) ?? []).filter(isObject).flatMap(streamItem),
    [String(response.status), { response }],
  ];
  return events.map(([type, fields], sequence_number) =>
    typedEvent(`response.${type}`, { ...fields, sequence_number }),
  );
}

function streamItem(item: JsonObject, output_index: number): Event[] {
  const { empty, events } = takeApart(item);
  return [
    ["output_item.added", { output_index, item: { ...item, ...empty } }],
    ...events.map(([type, fields]): Event => [type, { item_id: item.id, output_index, ...fields }]),
    ["output_item.done", { output_index, item }],
  ];
}

function takeApart(item: JsonObject): { empty: object; events: Event[] } {
  switch (item.type) {
    case "message":
      return { empty: { content: [] }, events: streamParts(item.content, "content_part", "content_index") };
    case "reasoning":
      return {
        empty: { summary: [] },
        events: streamParts(item.summary, "reasoning_summary_part", "summary_index"),
      };
    case "function_call":
      return { empty: { arguments: "" }, events: streamText("function_call_arguments", "arguments", item) };
    case "custom_tool_call":
      return { empty: { input: "" }, events: streamText("custom_tool_call_input", "input", item) };
    default:
      return { empty: {}, events: [] };
  }
}

function streamParts(parts: Json | undefined, kind: string, indexField: string): Event[] {
  return (asArray(parts) ?? []).filter(isObject).flatMap((part, index) => {
    const field = part.type === "refusal" ? "refusal" : "text";
    const textKind = part.type === "summary_text" ? "reasoning_summary_text" : String(part.type);
    const events: Event[] = [
      [`${kind}.added`, { part: { ...part, [field]: "" } }],
      ...streamText(textKind, field, part),
      [`${kind}.done`, { part }],
    ];
    return events.map(([type, fields]): Event => [type, { [indexField]: index, ...fields }]);
  });
}

function streamText(kind: string, field: string, holder: JsonObject): Event[] {
  const whole = asString(holder[field]) ?? "";
  return [
    ...piecesOf(whole).map((delta): Event => [`${kind}.delta`, { delta }]),
    [`${kind}.done`, { [field]: whole }],
  ];
}

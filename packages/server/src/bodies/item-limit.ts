// A few bytes of a body can stand for an object many times their size, so its items are counted before any is made.
import protobuf from "protobufjs";
import { HttpError } from "../http-error.ts";

/** Spans, attributes, events, links and the entries of arrays, together. */
export const MAX_ITEMS = 2_000_000;

export type BodyFormat = "json" | "traces" | "logs";

export function refuseTooManyItems(body: Uint8Array, format: BodyFormat): void {
  // No item takes less than two bytes.
  if (body.length <= MAX_ITEMS * 2) return;
  if ((format === "json" ? jsonItems(body) : protobufItems(body, format)) <= MAX_ITEMS) return;
  throw new HttpError(
    413,
    `The body holds over ${MAX_ITEMS.toLocaleString("en")} items: spans, attributes and the entries of arrays. Send smaller batches.`,
  );
}

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Buffer.from('"\\,{[');

/** In OTLP's JSON an attribute takes two braces and two commas, and no other item takes many more. */
function jsonItems(body: Uint8Array): number {
  let marks = 0;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === COMMA || byte === BRACE || byte === BRACKET) marks++;
    else if (byte === QUOTE)
      for (at++; at < body.length && body[at] !== QUOTE; at++) if (body[at] === BACKSLASH) at++;
  }
  return marks / 4;
}

/** For each of OTLP's messages, the fields that hold further messages, by their numbers. */
const NESTED: Record<string, Record<number, string>> = {
  traces: { 1: "resourceSpans" },
  resourceSpans: { 1: "keyValues", 2: "scopeSpans" },
  scopeSpans: { 1: "scopeOrEvent", 2: "span" },
  span: { 9: "keyValue", 11: "scopeOrEvent", 13: "link" },
  scopeOrEvent: { 3: "keyValue" },
  link: { 4: "keyValue" },
  logs: { 1: "resourceLogs" },
  resourceLogs: { 2: "scopeLogs" },
  scopeLogs: { 2: "logRecord" },
  logRecord: { 5: "value", 6: "keyValue" },
  keyValues: { 1: "keyValue" },
  keyValue: { 2: "value" },
  value: { 5: "values", 6: "keyValues" },
  values: { 1: "value" },
};
const LENGTH_DELIMITED = 2;

function protobufItems(body: Uint8Array, request: string): number {
  const reader = protobuf.Reader.create(body);
  const open = [{ type: request, end: body.length }];
  let items = 0;
  try {
    for (let message = open.at(-1); message && items <= MAX_ITEMS; message = open.at(-1)) {
      if (reader.pos >= message.end) {
        open.pop();
        continue;
      }
      const tag = reader.uint32();
      const type = tag % 8 === LENGTH_DELIMITED && NESTED[message.type]?.[tag >>> 3];
      if (!type) reader.skipType(tag % 8);
      else {
        open.push({ type, end: reader.uint32() + reader.pos });
        // An attribute and its value are one item.
        if (message.type !== "keyValue") items++;
      }
    }
  } catch {
    // The decoder stops at the same place, and says what is wrong there.
  }
  return items;
}

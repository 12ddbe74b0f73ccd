import { type JsonObject, stringifyJson } from "../json.ts";
import type { Attributes, AttributeValue, Batch, Source, Span } from "../span.ts";
import type { Encoding, Rejected } from "./decode.ts";
import { encodeProtobuf } from "./protobuf.ts";
import { REMOTE_PARENT } from "./wire.ts";

/** Ids are hex in OTLP's JSON, while protobuf.js takes bytes as base64. */
type WriteId = (hex: string) => string;
const asHex: WriteId = (hex) => hex;
const asBase64: WriteId = (hex) => Buffer.from(hex, "hex").toString("base64");

export function encodeTraces(spans: readonly Span[], encoding: Encoding): Uint8Array {
  if (encoding === "json") return encodeJson(tracesToJson(spans));
  return encodeProtobuf("TraceRequest", writeRequest(spans, asBase64));
}

export function tracesToJson(spans: readonly Span[]): JsonObject {
  return writeRequest(spans, asHex);
}

export function logsToJson(logs: Batch["logs"]): JsonObject {
  const logRecords = logs.map(({ traceId, spanId, event }) => ({
    traceId,
    spanId,
    eventName: event.name,
    timeUnixNano: String(event.time),
    attributes: writeAttributes(event.attributes),
  }));
  return { resourceLogs: [{ scopeLogs: [{ logRecords }] }] };
}

/** The body of a 200. */
export function encodeResponse(
  signal: "traces" | "logs",
  rejected: Rejected | null,
  encoding: Encoding,
): Uint8Array {
  const count =
    encoding === "protobuf" ? "rejected" : signal === "traces" ? "rejectedSpans" : "rejectedLogRecords";
  const response = rejected
    ? { partialSuccess: { [count]: rejected.count, errorMessage: rejected.reason } }
    : {};
  return encoding === "json" ? encodeJson(response) : encodeProtobuf("Response", response);
}

/** The body of a failure: a `google.rpc.Status`. */
export function encodeStatus(message: string, encoding: Encoding): Uint8Array {
  return encoding === "json" ? encodeJson({ message }) : encodeProtobuf("Status", { message });
}

function encodeJson(value: object): Uint8Array {
  return new TextEncoder().encode(stringifyJson(value));
}

function writeRequest(spans: readonly Span[], writeId: WriteId): JsonObject {
  const bySource = new Map<Source, JsonObject[]>();
  for (const span of spans) {
    const group = bySource.get(span.source) ?? [];
    bySource.set(span.source, group);
    group.push(writeSpan(span, writeId));
  }
  const resourceSpans = [...bySource].map(([{ resource, scope }, group]) => ({
    resource: { attributes: writeAttributes(resource) },
    scopeSpans: [{ scope: { ...scope, attributes: writeAttributes(scope.attributes) }, spans: group }],
  }));
  return { resourceSpans };
}

function writeSpan(span: Span, writeId: WriteId): JsonObject {
  const events = span.events.map(({ name, time, attributes }) => ({
    name,
    timeUnixNano: String(time),
    attributes: writeAttributes(attributes),
  }));
  const links = span.links.map(({ traceId, spanId, attributes }) => ({
    traceId: writeId(traceId),
    spanId: writeId(spanId),
    attributes: writeAttributes(attributes),
  }));
  return {
    traceId: writeId(span.traceId),
    spanId: writeId(span.spanId),
    ...(span.parentSpanId !== null && { parentSpanId: writeId(span.parentSpanId) }),
    ...(span.hasRemoteParent && { flags: REMOTE_PARENT }),
    name: span.name,
    kind: span.kind,
    startTimeUnixNano: String(span.startTime),
    endTimeUnixNano: String(span.endTime),
    attributes: writeAttributes(span.attributes),
    ...(span.droppedAttributes > 0 && { droppedAttributesCount: span.droppedAttributes }),
    ...(events.length > 0 && { events }),
    ...(links.length > 0 && { links }),
    status: span.status.message ? span.status : { code: span.status.code },
  };
}

function writeAttributes(attributes: Attributes): JsonObject[] {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: writeValue(value) }));
}

function writeValue(value: AttributeValue): JsonObject {
  if (value === null) return {};
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "bigint") return { intValue: String(value) };
  if (typeof value === "number") return { doubleValue: Number.isFinite(value) ? value : String(value) };
  if (value instanceof Uint8Array) return { bytesValue: Buffer.from(value).toString("base64") };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(writeValue) } };
  return { kvlistValue: { values: writeAttributes(value) } };
}

import { isObject, parseJson } from "../json.ts";
import { numberTwins } from "../logs.ts";
import type { Attributes, Batch, LogRecord, Source, Span, SpanEvent, SpanLink } from "../span.ts";
import { messageOf, UserError } from "../user-error.ts";
import { decodeProtobuf } from "./protobuf.ts";
import {
  isParentRemote,
  readAttributes,
  readEnum,
  readId,
  readList,
  readMessage,
  readString,
  readTime,
  readUnsigned,
  readValue,
  type Wire,
  WireError,
} from "./wire.ts";

export type Encoding = "json" | "protobuf";

export interface Rejected {
  count: number;
  /** Why the first of them was. */
  reason: string;
}

/** A request's contents. One bad span or record is rejected alone. */
export interface Decoded extends Batch {
  rejected: Rejected | null;
}

const SPAN_KINDS = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"].map(
  (name) => `SPAN_KIND_${name}`,
);
const STATUS_CODES = ["UNSET", "OK", "ERROR"].map((name) => `STATUS_CODE_${name}`);

/** Throws a `UserError` if the body is not a request at all. */
export function decodeTraces(body: Uint8Array, encoding: Encoding): Decoded {
  return readRequest(decodeBody(body, encoding, "TraceRequest"), "traces");
}

export function decodeLogs(body: Uint8Array, encoding: Encoding): Decoded {
  return readRequest(decodeBody(body, encoding, "LogsRequest"), "logs");
}

function decodeBody(body: Uint8Array, encoding: Encoding, type: "TraceRequest" | "LogsRequest"): unknown {
  if (body.length === 0) return {};
  try {
    return encoding === "json" ? parseJson(new TextDecoder().decode(body)) : decodeProtobuf(type, body);
  } catch (error) {
    throw new UserError(`Not OTLP in ${encoding === "json" ? "JSON" : "protobuf"}: ${messageOf(error)}.`);
  }
}

/** Reads a request that has already been parsed. */
export function readRequest(request: unknown, signal: "traces" | "logs"): Decoded {
  const decoded: Decoded = { spans: [], logs: [], rejected: null };
  const keep = <Item>(items: Item[], read: () => Item): void => {
    try {
      items.push(read());
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      decoded.rejected ??= { count: 0, reason: error.message };
      decoded.rejected.count += 1;
    }
  };
  try {
    const wire = readMessage(request, "the request");
    if (signal === "traces") {
      for (const [span, source] of spansIn(wire)) keep(decoded.spans, () => readSpan(span, source));
    } else {
      for (const record of logRecordsIn(wire)) keep(decoded.logs, () => readLogRecord(record));
      numberTwins(decoded.logs);
    }
  } catch (error) {
    throw error instanceof WireError ? new UserError(`Not OTLP: ${error.message}.`) : error;
  }
  return decoded;
}

function messagesIn(list: unknown, field: string): Wire[] {
  return readList(list, field).map((item) => readMessage(item, `an entry of ${field}`));
}

/** Tempo exports `batches`, under the names that OTLP had before 0.15. */
function* spansIn(request: Wire): Generator<[unknown, Source]> {
  for (const batch of messagesIn(request.resourceSpans ?? request.batches, "resourceSpans")) {
    const resource = readAttributes(readMessage(batch.resource, "resource").attributes);
    for (const group of messagesIn(batch.scopeSpans ?? batch.instrumentationLibrarySpans, "scopeSpans")) {
      const { name, version, attributes } = readMessage(group.scope ?? group.instrumentationLibrary, "scope");
      const scope = {
        name: readString(name, "the scope's name"),
        version: readString(version, "the scope's version"),
        attributes: readAttributes(attributes),
      };
      const source = { resource, scope };
      for (const span of readList(group.spans, "spans")) yield [span, source];
    }
  }
}

function logRecordsIn(request: Wire): unknown[] {
  return messagesIn(request.resourceLogs, "resourceLogs")
    .flatMap((batch) => messagesIn(batch.scopeLogs, "scopeLogs"))
    .flatMap((group) => readList(group.logRecords, "logRecords"));
}

function readIds(wire: Wire, whenMissing: string): { traceId: string; spanId: string } {
  const traceId = readId(wire.traceId, "traceId", 16);
  const spanId = readId(wire.spanId, "spanId", 8);
  if (traceId === null || spanId === null) throw new WireError(whenMissing);
  return { traceId, spanId };
}

function readSpan(value: unknown, source: Source): Span {
  const span = readMessage(value, "a span");
  const status = readMessage(span.status, "status");
  const { traceId, spanId } = readIds(span, "traceId or spanId is missing or all zeros");
  return {
    traceId,
    spanId,
    parentSpanId: readId(span.parentSpanId, "parentSpanId", 8),
    name: readString(span.name, "name"),
    kind: readEnum(span.kind, SPAN_KINDS),
    startTime: readTime(span.startTimeUnixNano, "startTimeUnixNano"),
    endTime: readTime(span.endTimeUnixNano, "endTimeUnixNano"),
    status: {
      code: readEnum(status.code, STATUS_CODES),
      message: readString(status.message, "status.message"),
    },
    attributes: readAttributes(span.attributes),
    droppedAttributes: Number(readUnsigned(span.droppedAttributesCount, "droppedAttributesCount", 31)),
    events: messagesIn(span.events, "events").map(readEvent),
    links: messagesIn(span.links, "links").map(readLink),
    source,
    ...(isParentRemote(span.flags) && { hasRemoteParent: true }),
  };
}

function readEvent(event: Wire): SpanEvent {
  return {
    name: readString(event.name, "an event's name"),
    time: readTime(event.timeUnixNano, "an event's timeUnixNano"),
    attributes: readAttributes(event.attributes),
  };
}

/** Unlike a span, a link may have empty ids. */
function readLink(link: Wire): SpanLink {
  return {
    traceId: readId(link.traceId, "a link's traceId", 16) ?? "0".repeat(32),
    spanId: readId(link.spanId, "a link's spanId", 8) ?? "0".repeat(16),
    attributes: readAttributes(link.attributes),
  };
}

/** A structured body's fields join the attributes, which is where a span event would have them. */
function readLogRecord(value: unknown): LogRecord {
  const record = readMessage(value, "a log record");
  const ids = readIds(record, "a log record belongs to no span, and only the records of spans are kept");
  const { "event.name": name, ...attributes } = readAttributes(record.attributes);
  const body = readValue(record.body);
  const fields = isObject(body) && !(body instanceof Uint8Array) ? (body as Attributes) : { body };
  return {
    ...ids,
    event: {
      name: readString(record.eventName, "eventName") || (typeof name === "string" ? name : "log"),
      time:
        readTime(record.timeUnixNano, "timeUnixNano") ||
        readTime(record.observedTimeUnixNano, "observedTimeUnixNano"),
      attributes: body === null ? attributes : { ...attributes, ...fields },
    },
  };
}

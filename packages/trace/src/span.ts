/** An OTLP value. Integers are `bigint` and doubles are `number`, so that export gives back what was sent. */
export type AttributeValue =
  null | boolean | bigint | number | string | Uint8Array | AttributeValue[] | Attributes;

export type Attributes = { [key: string]: AttributeValue };

/** The process and the library that made a span. Spans that were sent together share one object. */
export interface Source {
  resource: Attributes;
  scope: { name: string; version: string; attributes: Attributes };
}

export const StatusCode = { unset: 0, ok: 1, error: 2 } as const;

export interface Span {
  /** 32 lower-case hex digits. */
  traceId: string;
  /** 16 lower-case hex digits. */
  spanId: string;
  parentSpanId: string | null;
  /** The parent is in another process, which may never send its spans here. */
  hasRemoteParent?: true;
  name: string;
  /** OTLP's span kind, 0 to 5. */
  kind: number;
  /** Nanoseconds since 1970, or 0 where there is no time, as in a chat log. */
  startTime: bigint;
  endTime: bigint;
  status: { code: number; message: string };
  attributes: Attributes;
  droppedAttributes: number;
  events: SpanEvent[];
  links: SpanLink[];
  source: Source;
}

export interface SpanEvent {
  name: string;
  time: bigint;
  attributes: Attributes;
}

export interface SpanLink {
  traceId: string;
  spanId: string;
  attributes: Attributes;
}

/** A log record: an event of a span, sent apart from it and possibly before it. */
export interface LogRecord {
  traceId: string;
  spanId: string;
  event: SpanEvent;
}

/** What one request or one record of a file holds. It may touch many traces. */
export interface Batch {
  spans: Span[];
  logs: LogRecord[];
}

/** Milliseconds since 1970, to the microsecond, or null where there is no time. */
export function toMillis(nanos: bigint): number | null {
  return nanos === 0n ? null : Number(nanos / 1000n) / 1000;
}

export function toNanos(millis: number): bigint {
  return BigInt(Math.round(millis * 1000)) * 1000n;
}

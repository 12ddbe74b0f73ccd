import { type Batch, groupBy } from "@spanreel/trace";
import { hashOf, Packer } from "./packer.ts";

export const PARTS = ["spans", "logs", "contents"] as const;
export type Part = (typeof PARTS)[number];

/** A row is one line of text: its key, whose width is fixed, and then its body. */
export const KEY_WIDTHS: Record<Part, number> = { spans: 16, logs: 27, contents: 11 };

/** What a batch holds of one trace, ready to be stored. It is plain data, so that another thread can make it. */
export interface TraceRows extends Record<Part, string[]> {
  id: string;
  /** The size of all the bodies. */
  bytes: number;
  /** One of its spans has no parent, or has it in another process. */
  hasRoot: boolean;
}

export const keyOf = (part: Part, row: string): string => row.slice(0, KEY_WIDTHS[part]);
export const bodyOf = (part: Part, row: string): string => row.slice(KEY_WIDTHS[part]);
export const bytesOf = (part: Part, row: string): number => Buffer.byteLength(row) - KEY_WIDTHS[part];

/** In the order of the batch. Of two rows with one key, the first is kept. */
export function toRows(batch: Batch): TraceRows[] {
  const spans = groupBy(batch.spans, ({ traceId }) => traceId);
  const logs = groupBy(batch.logs, ({ traceId }) => traceId);
  return [...new Set([...spans.keys(), ...logs.keys()])].map((id) =>
    rowsOfTrace(id, { spans: spans.get(id) ?? [], logs: logs.get(id) ?? [] }),
  );
}

function rowsOfTrace(id: string, batch: Batch): TraceRows {
  const packer = new Packer();
  const spans = new Map<string, string>();
  for (const span of batch.spans)
    if (!spans.has(span.spanId)) spans.set(span.spanId, span.spanId + packer.span(span));
  const logs = new Set<string>();
  for (const { spanId, event } of batch.logs) {
    const body = packer.event(event);
    logs.add(spanId + hashOf(body) + body);
  }
  const rows = {
    spans: [...spans.values()],
    logs: [...logs],
    contents: [...packer.contents].map(([hash, body]) => hash + body),
  };
  let bytes = 0;
  for (const part of PARTS) for (const row of rows[part]) bytes += bytesOf(part, row);
  return {
    id,
    bytes,
    hasRoot: batch.spans.some((span) => !span.parentSpanId || span.hasRemoteParent),
    ...rows,
  };
}

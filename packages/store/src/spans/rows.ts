import type { Batch } from "@spanreel/trace";
import { hashOf, Packer } from "./packer.ts";

export const PARTS = ["spans", "logs", "contents"] as const;
export type Part = (typeof PARTS)[number];

/** A row is one line of text: its key, whose width is fixed, and then its body. */
export const KEY_WIDTHS: Record<Part, number> = { spans: 16, logs: 27, contents: 11 };

/** The tables that hold what was sent of a trace, in either of its forms. */
export const SPAN_TABLES = ["bundles", "spans", "log_records", "contents"];

type Rows = Record<Part, string[]>;

/** Some rows of one trace. */
export interface TraceRows extends Rows {
  id: string;
}

export const keyOf = (part: Part, row: string): string => row.slice(0, KEY_WIDTHS[part]);
export const bodyOf = (part: Part, row: string): string => row.slice(KEY_WIDTHS[part]);
export const bytesOf = (part: Part, row: string): number => Buffer.byteLength(row) - KEY_WIDTHS[part];

/** Packs a batch of one trace, in its order. Of two rows with one key, the first is kept. */
export function toRows(batch: Batch): Rows {
  const packer = new Packer();
  const spans = new Map<string, string>();
  for (const span of batch.spans)
    if (!spans.has(span.spanId)) spans.set(span.spanId, span.spanId + packer.span(span));
  const logs = new Set<string>();
  for (const { spanId, event } of batch.logs) {
    const body = packer.event(event);
    logs.add(spanId + hashOf(body) + body);
  }
  return {
    spans: [...spans.values()],
    logs: [...logs],
    contents: [...packer.contents].map(([hash, body]) => hash + body),
  };
}

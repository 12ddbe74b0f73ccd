// Databases hold a bundle's text, so its form can be added to but never changed.
import { type Batch, groupBy } from "@spanreel/trace";
import { KEY_WIDTHS, PARTS, type Part, type TraceRows, toRows } from "./rows.ts";

/** What a batch holds of one trace, ready to be stored. It is plain data, so that another thread can make it. */
export interface Bundle {
  id: string;
  /** A line for each row, which starts with its part's mark. */
  text: string;
  spans: number;
  /** The size of the rows' bodies. */
  bytes: number;
  /** One of its spans has no parent, or has it in another process. */
  hasRoot: boolean;
}

export type StoredBundle = Pick<Bundle, "id" | "text">;

const MARKS: Record<Part, string> = { spans: "s", logs: "l", contents: "c" };

/** In the order of the batch. */
export function toBundles(batch: Batch): Bundle[] {
  const spans = groupBy(batch.spans, ({ traceId }) => traceId);
  const logs = groupBy(batch.logs, ({ traceId }) => traceId);
  return [...new Set([...spans.keys(), ...logs.keys()])].map((id) =>
    bundleOf(id, { spans: spans.get(id) ?? [], logs: logs.get(id) ?? [] }),
  );
}

function bundleOf(id: string, batch: Batch): Bundle {
  const rows = toRows(batch);
  const lines: string[] = [];
  let framing = -"\n".length;
  for (const part of PARTS) {
    for (const row of rows[part]) lines.push(MARKS[part] + row);
    framing += rows[part].length * (`${MARKS[part]}\n`.length + KEY_WIDTHS[part]);
  }
  const text = lines.join("\n");
  return {
    id,
    text,
    spans: rows.spans.length,
    bytes: Buffer.byteLength(text) - framing,
    hasRoot: batch.spans.some((span) => !span.parentSpanId || span.hasRemoteParent),
  };
}

export function rowsIn({ id, text }: StoredBundle): TraceRows {
  const lines = text.split("\n");
  const of = (part: Part): string[] =>
    lines.filter((line) => line[0] === MARKS[part]).map((line) => line.slice(1));
  return { id, spans: of("spans"), logs: of("logs"), contents: of("contents") };
}

import { LIMITS } from "@spanreel/trace";
import type { Transaction } from "../database.ts";
import { bodyOf, bytesOf, keyOf, type TraceRows } from "./rows.ts";
import { hashesIn } from "./unpacker.ts";

export const MAX_TRACE_BYTES = 256 * 1024 * 1024;

export interface Size {
  spans: number;
  bytes: number;
}

/**
 * The spans that enclose the others end last, and so arrive last. Without them a full trace would never finish,
 * so some of its bytes are kept for them, and they may pass the count of spans.
 */
const FOR_ENCLOSING: Size = { spans: LIMITS.spansPerTrace + 100, bytes: MAX_TRACE_BYTES };
const FOR_OTHERS: Size = { spans: LIMITS.spansPerTrace, bytes: MAX_TRACE_BYTES - 4 * 1024 * 1024 };

/** What was left out, because its trace was full. */
export interface Overflow {
  spans: number;
  logs: number;
}

/** Whether what was sent fits even if none of it is stored already. */
export function surelyFits(stored: Size, sent: Size): boolean {
  return stored.spans + sent.spans <= FOR_OTHERS.spans && stored.bytes + sent.bytes <= FOR_OTHERS.bytes;
}

/** The rows that are new and keep their trace within its limits. The trace must be locked. */
export async function whatFits(
  sql: Transaction,
  project: string,
  stored: Size,
  sent: TraceRows,
): Promise<{ kept: TraceRows; left: Overflow }> {
  const unstored = await withoutStored(sql, project, sent);
  const contents = new Map(unstored.contents.map((row) => [keyOf("contents", row), row]));
  const kept: TraceRows = { id: sent.id, spans: [], logs: [], contents: [] };
  let keptBytes = 0;
  const left = { spans: 0, logs: 0 };

  function add(part: "spans" | "logs", row: string, limit: Size): void {
    const needed = contentsFor(bodyOf(part, row), contents);
    const bytes = needed.reduce((sum, content) => sum + bytesOf("contents", content), bytesOf(part, row));
    const isFull = part === "spans" && stored.spans + kept.spans.length >= limit.spans;
    if (isFull || stored.bytes + keptBytes + bytes > limit.bytes) {
      left[part]++;
      return;
    }
    kept[part].push(row);
    keptBytes += bytes;
    for (const content of needed) {
      kept.contents.push(content);
      contents.delete(keyOf("contents", content));
    }
  }

  const enclosing = await enclosingAmong(sql, project, unstored);
  for (const row of unstored.spans) if (!enclosing.has(row)) add("spans", row, FOR_OTHERS);
  for (const row of enclosing) add("spans", row, FOR_ENCLOSING);
  for (const row of unstored.logs) add("logs", row, FOR_OTHERS);
  return { kept, left };
}

async function withoutStored(sql: Transaction, project: string, sent: TraceRows): Promise<TraceRows> {
  const inTrace = sql`project = ${project} and trace_id = ${sent.id}`;
  const spanIds = [...sent.spans, ...sent.logs].map((row) => keyOf("spans", row));
  const hashes = sent.contents.map((row) => keyOf("contents", row));
  const rows = await sql<{ key: string }[]>`
    select id as key from spans where ${inTrace} and id = any(${spanIds}::text[])
    union all select span_id || hash from log_records where ${inTrace} and span_id = any(${spanIds}::text[])
    union all select hash from contents where ${inTrace} and hash = any(${hashes}::text[])`;
  const stored = new Set(rows.map(({ key }) => key));
  return {
    ...sent,
    spans: sent.spans.filter((row) => !stored.has(keyOf("spans", row))),
    logs: sent.logs.filter((row) => !stored.has(keyOf("logs", row))),
    contents: sent.contents.filter((row) => !stored.has(keyOf("contents", row))),
  };
}

/** The spans that are a root, or another span's parent. A packed span starts with its parent's id, or `null`. */
async function enclosingAmong(
  sql: Transaction,
  project: string,
  { id, spans }: TraceRows,
): Promise<Set<string>> {
  const stored = await sql<{ parent: string }[]>`
    select distinct substr(body, 3, 16) as parent from spans where project = ${project} and trace_id = ${id}`;
  const parents = new Set([
    ...stored.map(({ parent }) => parent),
    ...spans.map((row) => bodyOf("spans", row).slice(2, 18)),
  ]);
  const isRoot = (row: string): boolean => bodyOf("spans", row).startsWith("[null");
  return new Set([...spans.filter(isRoot), ...spans.filter((row) => parents.has(keyOf("spans", row)))]);
}

/** The rows among `contents` that a body refers to, itself or through another of them. */
function contentsFor(body: string, contents: ReadonlyMap<string, string>): string[] {
  const rows = new Set(hashesIn(body).flatMap((hash) => contents.get(hash) ?? []));
  for (const row of rows) {
    for (const blob of hashesIn(bodyOf("contents", row)).flatMap((hash) => contents.get(hash) ?? []))
      rows.add(blob);
  }
  return [...rows];
}

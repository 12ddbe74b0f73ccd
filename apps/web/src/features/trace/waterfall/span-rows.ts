import { type FailMode, type Finding, isStanding, type Span, toMillis } from "@spanreel/trace";
import { errorOf, type SpanRole, spanTree } from "@spanreel/trace/derive";
import { oneLine } from "../../../format/preview.ts";
import type { Kind } from "../../steps/kind-icon.tsx";

export interface SpanRow {
  id: string;
  name: string;
  kind: Kind;
  depth: number;
  descendants: number;
  /** Its start, counted from the trace's, and its duration. */
  time?: [number, number];
  failed?: true;
  mode?: FailMode;
}

export interface WaterfallData {
  rows: SpanRow[];
  /** Null for a trace with no times. */
  totalMs: number | null;
}

const KINDS: Record<SpanRole, Kind> = {
  workflow: "agent",
  agent: "agent",
  iteration: "iteration",
  model: "model",
  tool: "tool",
  guard: "guard",
  heal: "heal",
  start: "user",
  user: "user",
  intervene: "intervention",
  plan: "plan",
  replan: "plan",
  subtask: "subtask",
};

export function toWaterfall(
  spans: readonly Span[],
  findings: readonly Finding[],
  startedAt: number | null,
  endedAt: number | null,
): WaterfallData {
  const modes = new Map(
    findings.filter(isStanding).flatMap(({ mode, spanIds }) => spanIds.map((id) => [id, mode] as const)),
  );
  const nodes = spanTree(spans).filter(({ standIn }) => !standIn);
  const rows = new Map<unknown, SpanRow>();
  for (const node of nodes) {
    const { span, facts, parent } = node;
    const [start, end] = [toMillis(span.startTime), toMillis(span.endTime)];
    const row: SpanRow = {
      id: span.spanId,
      // The icon says that it is a tool, and a narrow screen has no room for both.
      name: oneLine(span.name.replace(/^execute_tool (?=\S)/, ""), 120),
      kind: facts.role ? KINDS[facts.role] : "other",
      depth: (rows.get(parent)?.depth ?? -1) + 1,
      descendants: 0,
    };
    if (start !== null && startedAt !== null)
      row.time = [round(start - startedAt), round(Math.max(0, (end ?? start) - start))];
    if (errorOf(span) !== null) row.failed = true;
    rows.set(node, { ...row, mode: modes.get(span.spanId) });
  }
  for (const node of nodes.toReversed()) {
    const parent = rows.get(node.parent);
    if (parent) parent.descendants += 1 + (rows.get(node)?.descendants ?? 0);
  }
  return {
    rows: [...rows.values()],
    totalMs: startedAt === null || endedAt === null ? null : endedAt - startedAt,
  };
}

function round(ms: number): number {
  return Math.round(ms * 100) / 100;
}

import { groupBy, type JsonObject } from "@spanreel/trace";
import { findingId } from "../analysis/occurrences.ts";
import type { Database } from "../database.ts";
import type { TraceFilters } from "../summaries/filters.ts";
import { findTraces } from "../summaries/find.ts";
import type { ListedTrace } from "../summaries/read.ts";

interface Mark {
  traceId: string;
  subject: string;
  verdict: string;
  reason: string | null;
}

/** What people have said of the runs that match, in the form that `spanreel check --labels` reads. */
export async function* readLabels(
  { sql }: Database,
  project: string,
  filters: TraceFilters,
): AsyncIterable<JsonObject> {
  const marked = { mark: "any", ...filters } as const;
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const { traces, nextCursor } = await findTraces({ sql }, project, {
      filters: marked,
      cursor,
      limit: 500,
    });
    const marks = await sql<Mark[]>`
      select trace_id as "traceId", subject, verdict, reason from marks
      where project = ${project} and trace_id = any(${traces.map(({ summary }) => summary.id)}::text[])`;
    const byTrace = groupBy(marks, ({ traceId }) => traceId);
    for (const trace of traces) {
      const own = byTrace.get(trace.summary.id);
      if (own) yield labelOf(trace, own);
    }
    cursor = nextCursor;
  }
}

/** A kind is true if any of its findings was marked as right. What nobody marked is left out. */
function labelOf({ summary: { id, findings, shadowFindings = [] } }: ListedTrace, marks: Mark[]): JsonObject {
  const markOf = (subject: string): Mark | undefined => marks.find((mark) => mark.subject === subject);
  const kinds = new Map<string, boolean>();
  for (const finding of [...findings, ...shadowFindings]) {
    const mark = markOf(findingId(id, finding));
    if (mark) kinds.set(finding.kind, kinds.get(finding.kind) || mark.verdict === "right");
  }
  const run = markOf("run");
  return {
    ...Object.fromEntries(kinds),
    id,
    ...(run && { passed: run.verdict === "right" }),
    ...(run?.reason && { reason: run.reason }),
  };
}

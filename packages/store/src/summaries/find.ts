import { type Run, textOf } from "@spanreel/trace";
import type { Database } from "../database.ts";
import { loadTrace } from "../spans/load.ts";
import type { TraceFilters } from "./filters.ts";
import { listTraces, type TracePage, type TraceQuery, writeCursor } from "./list.ts";
import type { ListedTrace } from "./read.ts";
import { holding, textsOf } from "./step-texts.ts";

export interface Found extends TracePage {
  /** How far a deep search got: the runs that it read, and the time of the last. It goes on from `nextCursor`. */
  scanned?: { runs: number; until: Date | null };
}

const SCAN_MS = 2000;

export function isDeep({ deep, q }: TraceFilters): boolean {
  return Boolean(deep && q?.trim());
}

/** A page of the traces that match. A deep search's page may be short, or empty, and still not be the last. */
export function findTraces(database: Database, project: string, query: TraceQuery): Promise<Found> {
  return (isDeep(query.filters ?? {}) ? scan : listTraces)(database, project, query);
}

/** To index every reply and result would slow ingest, so this reads the runs that the other filters leave. */
async function scan(database: Database, project: string, query: TraceQuery): Promise<Found> {
  const { filters: { q = "", ...filters } = {}, limit = 50 } = query;
  const holds = holding(q);
  const deadline = Date.now() + SCAN_MS;
  const traces: ListedTrace[] = [];
  const scanned: Found["scanned"] = { runs: 0, until: null };
  for (let { cursor } = query; ; ) {
    const page = await listTraces(database, project, { filters, cursor, limit: 100 });
    for (const trace of page.traces) {
      if (scanned.runs > 0 && (traces.length === limit || Date.now() > deadline))
        return { traces, scanned, nextCursor: cursor ?? null };
      const { id } = trace.summary;
      const loaded = await loadTrace(database, project, id, undefined, { withoutBlobs: true });
      if (loaded && allTextsOf(loaded.run).some(holds)) traces.push(trace);
      scanned.runs++;
      scanned.until = trace.time;
      cursor = writeCursor("time", { id, value: trace.time });
    }
    if (!page.nextCursor) return { traces, scanned, nextCursor: null };
  }
}

function allTextsOf({ id, externalId, task, answer, statusMessage, history, steps }: Run): (string | null)[] {
  return [id, externalId, task, answer, statusMessage, textOf(history), ...steps.flatMap(textsOf)];
}

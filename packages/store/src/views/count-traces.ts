import type { Database } from "../database.ts";
import { countUpTo } from "../summaries/count.ts";
import { type TraceFilters, whereTraces } from "../summaries/filters.ts";

export const MOST_COUNTED = 10_000;

/** Stops one past `MOST_COUNTED`. */
export function countTraces({ sql }: Database, project: string, filters: TraceFilters): Promise<number> {
  return countUpTo({ sql }, MOST_COUNTED + 1, whereTraces(sql, project, filters));
}

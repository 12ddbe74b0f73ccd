import type { Database } from "../database.ts";
import { type TraceFilters, whereTraces } from "../summaries/filters.ts";

export const MOST_COUNTED = 10_000;

/** Stops one past `MOST_COUNTED`, so that its cost does not grow with the project. */
export async function countTraces(
  { sql }: Database,
  project: string,
  filters: TraceFilters,
): Promise<number> {
  const [{ count }] = await sql<[{ count: number }]>`
    select count(*)::int
    from (select 1 from summaries where ${whereTraces(sql, project, filters)} limit ${MOST_COUNTED + 1}) as matching`;
  return count;
}

import type { Database, Fragment } from "../database.ts";
import { whereTraces } from "../summaries/filters.ts";
import { SORT_COLUMNS, type TraceQuery } from "../summaries/list.ts";

export interface Neighbours {
  previous: string | null;
  next: string | null;
}

/** The traces before and after one in a list. Those that lack the sorted value, such as a cost, form a list of their own. */
export async function neighboursOf(
  { sql }: Database,
  project: string,
  id: string,
  query: TraceQuery,
): Promise<Neighbours> {
  const { filters = {}, sort = "time", order = "desc" } = query;
  const column = sql(SORT_COLUMNS[sort]);
  const listed = sql`select trace_id from summaries where ${whereTraces(sql, project, filters)}`;
  const nearest = (beyond: Fragment, direction: Fragment): Fragment => sql`
    case when own.value is null
      then (${listed} and ${column} is null and trace_id ${beyond} ${id} order by ${column} ${direction}, trace_id ${direction} limit 1)
      else (${listed} and (${column}, trace_id) ${beyond} (own.value, ${id}) order by ${column} ${direction}, trace_id ${direction} limit 1)
    end`;
  const [row] = await sql<{ lower: string | null; higher: string | null }[]>`
    select ${nearest(sql`<`, sql`desc`)} as lower, ${nearest(sql`>`, sql`asc`)} as higher
    from (select ${column} as value from summaries where project = ${project} and trace_id = ${id}) as own`;
  const { lower = null, higher = null } = row ?? {};
  return order === "asc" ? { previous: lower, next: higher } : { previous: higher, next: lower };
}

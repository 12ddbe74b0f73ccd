import type { Database, Fragment } from "../database.ts";
import { whereTraces } from "../summaries/filters.ts";
import { SORT_COLUMNS, type TraceQuery } from "../summaries/list.ts";
import { orderOf } from "../summaries/order.ts";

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
  const orderBy = await orderOf({ sql }, project, filters, SORT_COLUMNS[sort]);
  const [own] = await sql<{ value: Date | number | null }[]>`
    select ${column} as value from summaries where project = ${project} and trace_id = ${id}`;
  async function nearest(beyond: Fragment, direction: Fragment): Promise<string | null> {
    if (!own) return null;
    const rest =
      own.value === null
        ? sql`${column} is null and trace_id ${beyond} ${id}`
        : sql`(${column}, trace_id) ${beyond} (${own.value}, ${id})`;
    const [row] = await sql<{ id: string }[]>`
      select trace_id as id from summaries where ${whereTraces(sql, project, filters)} and ${rest}
      ${orderBy(direction)} limit 1`;
    return row?.id ?? null;
  }
  const [lower, higher] = await Promise.all([nearest(sql`<`, sql`desc`), nearest(sql`>`, sql`asc`)]);
  return order === "asc" ? { previous: lower, next: higher } : { previous: higher, next: lower };
}

import type { Database, Fragment } from "../database.ts";
import { labelsFor, type TraceFilters } from "./filters.ts";

/** This many runs are quicker to fetch and sort than to meet on a walk through the whole list. */
const FEW = 1000;

/**
 * Gives the `order by` of a filtered list, for either direction. Postgres guesses that a label which it has not sampled
 * is on one run in 200, and so would walk the whole list for a user with three runs. Where few runs have the labels,
 * the order therefore starts with a term that no index holds.
 */
export async function orderOf(
  { sql }: Database,
  project: string,
  filters: TraceFilters,
  column: Fragment,
): Promise<(direction: Fragment) => Fragment> {
  const first = (await areRare({ sql }, project, labelsFor(filters))) ? sql`${column} is null,` : sql``;
  return (direction) => sql`order by ${first} ${column} ${direction}, trace_id ${direction}`;
}

async function areRare({ sql }: Database, project: string, labels: string[]): Promise<boolean> {
  if (labels.length === 0) return false;
  const [{ count }] = await sql<[{ count: number }]>`
    select count(*)::int
    from (select 1 from summaries where project = ${project} and labels @> ${labels}::text[] limit ${FEW}) as labelled`;
  return count < FEW;
}

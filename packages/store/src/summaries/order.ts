import type { Database, Fragment } from "../database.ts";
import { countUpTo } from "./count.ts";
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
  column: string,
): Promise<(direction: Fragment) => Fragment> {
  const labels = labelsFor(filters);
  const labelled = sql`project = ${project} and labels @> ${labels}::text[]`;
  const areRare = labels.length > 0 && (await countUpTo({ sql }, FEW, labelled)) < FEW;
  const first = areRare ? sql`${sql(column)} is null,` : sql``;
  return (direction) => sql`order by ${first} ${sql(column)} ${direction}, trace_id ${direction}`;
}

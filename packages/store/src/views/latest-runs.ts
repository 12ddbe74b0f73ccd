import type { Database, Fragment } from "../database.ts";

/** Views that add up runs one by one read this many at most, so that their cost does not grow with the project. */
export const MOST_RUNS_READ = 20_000;

/**
 * Narrows a condition on `summaries` to the latest runs that meet it. `cutAt` is when the earliest of them started,
 * or null if none was left out.
 */
export async function latestRuns(
  { sql }: Database,
  where: Fragment,
): Promise<{ where: Fragment; cutAt: Date | null }> {
  const [last, beyond] = await sql<{ time: Date }[]>`
    select time from summaries where ${where} order by time desc limit 2 offset ${MOST_RUNS_READ - 1}`;
  return last && beyond
    ? { where: sql`${where} and time >= ${last.time}`, cutAt: last.time }
    : { where, cutAt: null };
}

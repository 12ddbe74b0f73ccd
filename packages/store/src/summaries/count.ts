import type { Database, Fragment } from "../database.ts";

/** Counts the summaries that meet a condition, and stops at `most`, so that its cost does not grow with the project. */
export async function countUpTo({ sql }: Database, most: number, where: Fragment): Promise<number> {
  const [{ count }] = await sql<[{ count: number }]>`
    select count(*)::int from (select 1 from summaries where ${where} limit ${most}) as matching`;
  return count;
}

import type postgres from "postgres";

/** How many spans the table `%s` holds, found in its rows and not in the counts that the product keeps. */
export const SPANS_IN = {
  spans: "select count(*)::int from %s",
  bundles: `select coalesce(sum((select count(*) from string_to_table(body, chr(10)) as line where left(line, 1) = 's')), 0)::int as count from %s`,
};

export async function countStoredSpans(sql: postgres.Sql): Promise<number> {
  const counts = await Promise.all(
    Object.entries(SPANS_IN).map(([table, query]) => sql.unsafe(query.replace("%s", table))),
  );
  return counts.reduce((sum, [{ count }]) => sum + count, 0);
}

import { type FailMode, groupBy, type Outcome } from "@spanreel/trace";
import { type CountKind, LATENCY_BASE } from "../analysis/rollups.ts";
import type { Database } from "../database.ts";
import { toKey } from "../text.ts";
import { type RollupFilter, whereRollups } from "./rollup-filter.ts";

export interface Figures extends Record<FailMode, number> {
  runs: number;
  flagged: number;
  errors: number;
  pricedRuns: number;
  costUsd: number;
  wastedCostUsd: number;
  /** To within an eighth. Null where no run has times. */
  p50Ms: number | null;
  p95Ms: number | null;
  /** A run that is still going, or whose answer was not recorded, has none. */
  outcomes: Partial<Record<Outcome, number>>;
}

export interface Tally {
  name: string;
  total: number;
  bad: number;
}

export interface Overview {
  totals: Figures;
  /** Only the buckets that hold runs. `at` is a bucket's start, in milliseconds since 1970. */
  series: (Figures & { at: number })[];
  bucketMs: number;
  tools: Tally[];
  guards: Tally[];
  heals: Tally[];
}

const HOUR_MS = 3_600_000;
const BUCKET_HOURS = [1, 3, 6, 24, 24 * 7, 24 * 30, 24 * 365];
const MOST_BUCKETS = 75;

/** Runs by a name, in one bucket or, where `at` is null, in all. */
type Count = { at: number | null; name: string; total: number };

/** The width of a chart's buckets, for a range of this length. */
export function bucketMsFor(rangeMs: number): number {
  return (BUCKET_HOURS.find((size) => rangeMs / HOUR_MS / size <= MOST_BUCKETS) ?? 24 * 3650) * HOUR_MS;
}

/** Reads only rollups, so its cost depends on the range and not on the number of traces. */
export async function getOverview(
  { sql }: Database,
  project: string,
  filter: RollupFilter,
): Promise<Overview> {
  const where = whereRollups(sql, project, filter);
  const [{ first }] = await sql<
    [{ first: Date | null }]
  >`select min(hour) as first from run_rollups where ${where} and runs > 0`;
  const bucketMs = bucketMsFor(Number(filter.to ?? Date.now()) - Number(filter.from ?? first ?? Date.now()));
  const at = sql`(floor(extract(epoch from hour) * 1000 / ${bucketMs}::float8) * ${bucketMs}::float8) as at`;
  const sum = (column: string, alias = column): typeof at =>
    sql`coalesce(sum(${sql(column)}), 0)::float8 as ${sql(alias)}`;
  const tally = (kind: CountKind, order: typeof at): Promise<Tally[]> => sql`
    select name, sum(total)::int as total, sum(bad)::int as bad from count_rollups
    where ${where} and kind = ${kind} and total > 0 group by name order by ${order}, name limit 8`;

  const overTime = (kind: CountKind): Promise<Count[]> => sql`
    select at, name, sum(total)::int as total
    from (select name, total, ${at} from count_rollups where ${where} and kind = ${kind} and total > 0) as hours
    group by name, rollup (at)`;

  const [rows, latencies, outcomes, tools, guards, heals] = await Promise.all([
    sql<(Figures & { at: number | null })[]>`
      select at, ${sum("runs")}, ${sum("flagged")}, ${sum("errors")}, ${sum("hallucination")}, ${sum("loop")}, ${sum("hijack")},
        ${sum("sandbagging")}, ${sum("priced_runs", "pricedRuns")}, ${sum("cost_usd", "costUsd")}, ${sum("wasted_cost_usd", "wastedCostUsd")}
      from (select *, ${at} from run_rollups where ${where} and runs > 0) as hours group by rollup (at) order by at nulls first`,
    overTime("latency"),
    overTime("outcome"),
    // One failure in one call should not outrank fifty in a hundred.
    tally("tool", sql`sum(bad)::float8 / (sum(total) + 5) desc, total desc`),
    tally("guard", sql`total desc`),
    tally("heal", sql`total desc`),
  ]);

  const byBucket = groupBy(latencies, (latency) => latency.at);
  const [totals, ...series] = rows.map((row) => {
    const counts = byBucket.get(row.at) ?? [];
    const ended = outcomes.filter((count) => count.at === row.at);
    return {
      ...row,
      at: row.at ?? 0,
      p50Ms: percentile(counts, 0.5),
      p95Ms: percentile(counts, 0.95),
      outcomes: Object.fromEntries(ended.map(({ name, total }) => [name, total])),
    };
  });
  return { totals: totals as Figures, series, bucketMs, tools, guards, heals };
}

function percentile(counts: readonly Count[], share: number): number | null {
  let left = counts.reduce((sum, { total }) => sum + total, 0) * share;
  for (const { name, total } of counts.toSorted((a, b) => Number(a.name) - Number(b.name))) {
    left -= total;
    if (left <= 0) return LATENCY_BASE ** (Number(name) - 0.5);
  }
  return null;
}

const LEAST_RUNS = 20;

/** How many model calls an agent's runs have taken this past month, if there were enough of them to say. */
export async function usualModelCalls(
  { sql }: Database,
  project: string,
  agent: string | null,
): Promise<number | undefined> {
  const [row] = await sql<{ mean: number }[]>`
    select sum(model_calls)::float8 / sum(runs) as mean from run_rollups
    where project = ${project} and agent = ${toKey(agent ?? "")} and not is_part and hour > now() - interval '30 days' having sum(runs) >= ${LEAST_RUNS}`;
  return row?.mean;
}

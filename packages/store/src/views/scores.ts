import { groupBy } from "@spanreel/trace";
import type { Database, Fragment } from "../database.ts";
import { type GivenScore, scoresOf } from "../scores/run-scores.ts";
import { type TraceFilters, whereTraces } from "../summaries/filters.ts";
import { latestRuns } from "./latest-runs.ts";
import { bucketMsFor } from "./overview.ts";

/** The runs that have one score: those of one category, or all whose value is a number. */
export interface ScoreTally {
  name: string;
  category: string | null;
  runs: number;
  /** Null for a category. */
  mean: number | null;
  /** Every value is 0 or 1, as a boolean's is, so the mean is a share. */
  isShare: boolean;
}

/** Tallies the scores of the runs that meet a condition, apart for each value of `key`. The largest come first. */
export function tallyScores<Key>(
  { sql }: Database,
  where: Fragment,
  key: Fragment,
): Promise<(ScoreTally & { key: Key })[]> {
  return sql<(ScoreTally & { key: Key })[]>`
    select ${key} as key, name, case when jsonb_typeof(value) = 'string' then value #>> '{}' end as category,
      count(*)::int as runs, avg(case when jsonb_typeof(value) = 'number' then value::numeric end)::float8 as mean,
      bool_and(value in ('0', '1')) as "isShare"
    from summaries, jsonb_each(scores) as given (name, value) where ${where} and scores is not null
    group by 1, 2, 3 order by runs desc, 2, 3 limit 10000`;
}

export interface ScoreSeries {
  name: string;
  runs: number;
  /** `key` is the start of a bucket, in milliseconds since 1970. */
  tallies: (ScoreTally & { key: number })[];
}

export interface Feedback {
  /** The commonest first. */
  scores: ScoreSeries[];
  bucketMs: number;
  /** The newest first. */
  comments: GivenScore[];
  cutAt: Date | null;
}

const COMMENTS = { runs: 1000, shown: 30 };

export async function getFeedback(
  database: Database,
  project: string,
  filters: TraceFilters,
): Promise<Feedback> {
  const { sql } = database;
  const { where, cutAt } = await latestRuns(
    database,
    sql`${whereTraces(sql, project, filters)} and scores is not null`,
  );
  const [[first], latest] = await Promise.all([
    sql<{ time: Date }[]>`select time from summaries where ${where} order by time limit 1`,
    sql<
      { id: string }[]
    >`select trace_id as id from summaries where ${where} order by time desc limit ${COMMENTS.runs}`,
  ]);
  // Few runs get feedback, so its buckets are wider than those of the other charts.
  const bucketMs = bucketMsFor(5 * (Date.now() - Number(first?.time ?? Date.now())));
  const bucket = sql`floor(date_part('epoch', time) * 1000 / ${bucketMs}::float8) * ${bucketMs}::float8`;
  const ids = latest.map(({ id }) => id);
  const [tallies, given] = await Promise.all([
    tallyScores<number>(database, where, bucket),
    scoresOf(database, project, ids),
  ]);
  const scores = [...groupBy(tallies, ({ name }) => name)]
    .map(([name, own]) => ({ name, runs: own.reduce((sum, { runs }) => sum + runs, 0), tallies: own }))
    .sort((a, b) => b.runs - a.runs);
  return {
    scores,
    bucketMs,
    cutAt,
    comments: given.filter(({ comment }) => comment).slice(0, COMMENTS.shown),
  };
}

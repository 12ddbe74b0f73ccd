import type { Database } from "../database.ts";
import { conditionOf, whereScore } from "../scores/condition.ts";

/** Feedback comes later than its runs, and on few of them, so it is watched for longer than the other figures. */
const WATCHED = { hours: 24, runs: 200 };

/** Of the latest runs that have a rule's score, how many meet the rule. */
export async function recentScores(
  { sql }: Database,
  project: string,
  when: string,
): Promise<{ runs: number; bad: number }> {
  const condition = conditionOf(when);
  const [counts] = await sql<[{ runs: number; bad: number }]>`
    select count(*)::int as runs, count(*) filter (where ${whereScore(sql, condition)})::int as bad
    from (select scores from summaries
      where project = ${project} and replay_id is null and time > ${new Date(Date.now() - WATCHED.hours * 3_600_000)}
        and ${whereScore(sql, { ...condition, operator: undefined })}
      order by time desc limit ${WATCHED.runs}) as latest`;
  return counts;
}

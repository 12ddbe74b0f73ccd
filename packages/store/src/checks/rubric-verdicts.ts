import { markDue } from "../analysis/queue.ts";
import { type Database, type Pool, type Transaction, transact } from "../database.ts";
import { storable } from "../text.ts";

/** A run that waits for the judge's verdict on a check's rubric. */
export interface RubricJob {
  traceId: string;
  checkName: string;
  /** It changes with the rubric's text, so that no verdict outlives the question. */
  rubricId: string;
}

export interface RubricVerdict {
  verdict: "pass" | "fail" | "cannot-tell";
  reason: string;
}

export async function queueRubrics(sql: Transaction, project: string, jobs: RubricJob[]): Promise<void> {
  if (jobs.length === 0) return;
  await sql`
    insert into rubric_verdicts (project, trace_id, check_name, rubric_id, due_at)
    select ${project}, *, now() from json_to_recordset(${JSON.stringify(jobs)}::text::json)
      as given ("traceId" text, "checkName" text, "rubricId" text)
    on conflict do nothing`;
}

/** Takes the newest job. If no verdict is saved, it is due again later. */
export async function claimRubric({ sql }: Database): Promise<(RubricJob & { project: string }) | null> {
  const [job] = await sql<(RubricJob & { project: string })[]>`
    select project, trace_id as "traceId", check_name as "checkName", rubric_id as "rubricId"
    from rubric_verdicts where due_at <= now() order by due_at desc limit 1`;
  if (!job) return null;
  // Of several servers that picked it, one gets it.
  const { count } = await sql`
    update rubric_verdicts set due_at = ${new Date(Date.now() + 600_000)}
    where project = ${job.project} and trace_id = ${job.traceId} and rubric_id = ${job.rubricId} and due_at <= now()`;
  return count > 0 ? job : null;
}

/** Counts one more run against a check's cap for today, in UTC. False if the cap has been reached. */
export async function countAgainstCap(
  { sql }: Database,
  project: string,
  name: string,
  cap: number,
): Promise<boolean> {
  const today = sql`(now() at time zone 'utc')::date`;
  const { count } = await sql`
    update checks set judged = case when judged_on = ${today} then judged + 1 else 1 end, judged_on = ${today}
    where project = ${project} and name = ${name} and (judged_on is distinct from ${today} or judged < ${cap})`;
  return count > 0;
}

/** With no verdict, the run is passed over for good, as one outside the sample is. */
export function saveRubricVerdict(
  pool: Pool,
  project: string,
  { traceId, rubricId }: RubricJob,
  given: RubricVerdict | null,
): Promise<void> {
  return transact(pool, async (sql) => {
    if (given && given.verdict !== "pass") await markDue({ sql }, project, traceId);
    await sql`
      update rubric_verdicts set due_at = null, verdict = ${given?.verdict ?? null}, reason = ${given && storable(given.reason)}
      where project = ${project} and trace_id = ${traceId} and rubric_id = ${rubricId}`;
  });
}

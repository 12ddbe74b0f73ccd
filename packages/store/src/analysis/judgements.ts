import type { Database, Pool } from "../database.ts";
import { transact } from "../database.ts";
import { markDue } from "./queue.ts";

export interface JudgeJob {
  project: string;
  traceId: string;
}

export async function judgeHasBudget({ sql }: Database, dailyCapUsd: number): Promise<boolean> {
  const spent =
    await sql`select from judge_spending where day = (now() at time zone 'utc')::date and cost_usd >= ${dailyCapUsd}`;
  return spent.count === 0;
}

export async function addJudgeSpending({ sql }: Database, costUsd: number): Promise<void> {
  await sql`
    insert into judge_spending (day, cost_usd) values ((now() at time zone 'utc')::date, ${costUsd})
    on conflict (day) do update set cost_usd = judge_spending.cost_usd + excluded.cost_usd`;
}

/** Takes the next run to judge, unless today's budget is spent. If no answer is saved, it is due again later. */
export async function claimJudgement({ sql }: Database, dailyCapUsd: number): Promise<JudgeJob | null> {
  if (!(await judgeHasBudget({ sql }, dailyCapUsd))) return null;
  const [job] = await sql<JudgeJob[]>`
    select project, trace_id as "traceId" from judgements
    where due_at <= now()
    order by due_at desc limit 1`;
  if (!job) return null;
  // Of several servers that picked it, one gets it.
  const { count } = await sql`
    update judgements set due_at = now() + interval '10 minutes'
    where project = ${job.project} and trace_id = ${job.traceId} and due_at <= now()`;
  return count > 0 ? job : null;
}

/** `diagnosis` is null if the judge could not be reached. What it cost is counted either way. */
export function saveJudgement(
  pool: Pool,
  { project, traceId }: JudgeJob,
  diagnosis: string | null,
  costUsd: number,
): Promise<void> {
  return transact(pool, async (sql) => {
    await addJudgeSpending({ sql }, costUsd);
    if (diagnosis === null) return;
    await markDue({ sql }, project, traceId);
    await sql`update judgements set due_at = null, diagnosis = ${diagnosis} where project = ${project} and trace_id = ${traceId}`;
  });
}

import { type Database, isUnavailable, type Pool, type Transaction, transact } from "../database.ts";
import { readTraces, SILENCE_SECONDS } from "../spans/load.ts";
import type { Analysis, Claimed, Due } from "./analysis.ts";
import { saveAnalyses } from "./save.ts";

const BATCH_TRACES = 100;
const BATCH_BYTES = 8 * 1024 * 1024;

/**
 * Analyses a batch of due traces in one transaction, and gives how many there were. They are claimed with
 * advisory locks, which other workers skip and a crash releases, but which do not hold up ingest as row locks would.
 */
export async function analyseDue(pool: Pool, analyse: (trace: Claimed) => Analysis): Promise<number> {
  let batch: Due[] = [];
  try {
    await transact(pool, async (sql) => {
      batch = batchOf(await claim(sql));
      const project = batch[0]?.project;
      if (project === undefined) return;
      const stored = await readTraces(
        { sql },
        project,
        batch.map(({ id }) => id),
        { withoutBlobs: true },
      );
      const analysed = batch.flatMap((state) => {
        const rows = stored.get(state.id);
        const trace = rows && Object.assign(rows, state);
        return trace ? [{ trace, analysis: trace.spans.length > 0 ? analyse(trace) : null }] : [];
      });
      await saveAnalyses(sql, project, analysed);
    });
    return batch.length;
  } catch (error) {
    if (!isUnavailable(error)) await scatter(pool, batch);
    throw error;
  }
}

/** Puts a failed batch off by different times, so that one trace which cannot be saved holds up no other for long. */
async function scatter({ sql }: Pool, batch: Due[]): Promise<void> {
  for (const { project, id } of batch) {
    await sql`update traces set due_at = now() + random() * interval '30 seconds' where project = ${project} and id = ${id}`;
  }
}

function claim(sql: Transaction): Promise<Due[]> {
  const own = sql`project = due.project and trace_id = due.id`;
  return sql<Due[]>`
    select project, id, replay_id as "replayId", revision, bytes::float8, first_seen_at as "firstSeenAt",
      from_file or last_seen_at <= now() - make_interval(secs => ${SILENCE_SECONDS}) as silent,
      (select json_object_agg(name, value) from scores where ${own}) as scores,
      (select json_agg(json_build_object('subject', subject, 'verdict', verdict, 'reason', reason, 'at', created_at))
        from marks where ${own}) as marks,
      (select diagnosis from judgements where ${own}) as judgement
    from (select * from traces where due_at <= now() order by due_at limit ${BATCH_TRACES * 4}) as due
    where pg_try_advisory_xact_lock(hashtextextended(project || id, 0))
    limit ${BATCH_TRACES}`;
}

/** Of one project, so that every transaction takes its locks in the same order, and of a bounded size. */
function batchOf(due: Due[]): Due[] {
  let bytes = 0;
  return due.filter((trace) => {
    if (trace.project !== due[0]?.project || bytes >= BATCH_BYTES) return false;
    bytes += trace.bytes;
    return true;
  });
}

/** Marks the running traces that have now been silent for too long. */
export async function markAbandoned({ sql }: Database): Promise<void> {
  await sql`
    update traces set due_at = now(), abandon_at = null where (project, id) in (
      select project, id from traces where abandon_at <= now() limit 1000 for update skip locked)`;
}

/** Marks one trace, after a change to what its analysis reads. False if there is no such trace. */
export async function markDue({ sql }: Database, project: string, id: string): Promise<boolean> {
  const { count } = await sql`
    update traces set due_at = now(), revision = revision + 1 where project = ${project} and id = ${id} and span_count > 0`;
  return count > 0;
}

/** Marks a project's traces a page at a time: all of them, or those analysed by detectors older than a version. */
export async function markForReanalysis(
  { sql }: Database,
  project: string,
  olderThan = 2 ** 31 - 1,
): Promise<number> {
  let [total, after] = [0, ""];
  for (;;) {
    const marked = await sql<{ id: string }[]>`
      update traces set due_at = now(), revision = revision + 1 where project = ${project} and id in (
        select id from traces where project = ${project} and id in (
          select trace_id from summaries
          where project = ${project} and trace_id > ${after} and detectors_version < ${olderThan}
          order by trace_id limit 1000)
        order by id for update)
      returning id`;
    if (marked.length === 0) return total;
    total += marked.length;
    after =
      marked
        .map(({ id }) => id)
        .sort()
        .at(-1) ?? after;
  }
}

export interface Backlog {
  traces: number;
  /** How long the oldest has been due. */
  lagSeconds: number;
  alerts: number;
}

export async function getBacklog({ sql }: Database, projects: string[] | "all"): Promise<Backlog> {
  const theirs = projects === "all" ? sql`true` : sql`project = any(${projects}::text[])`;
  const [backlog] = await sql<[Backlog]>`
    select count(*)::int as traces, greatest(0, extract(epoch from now() - min(due_at)))::float8 as "lagSeconds",
      (select count(*)::int from alerts where due_at is not null and ${theirs}) as alerts
    from traces where due_at is not null and ${theirs}`;
  return backlog;
}

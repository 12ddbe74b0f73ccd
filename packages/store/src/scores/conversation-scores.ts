// A conversation's score is put on the run that was its last when the score was given. Filters, charts, incidents and
// comparisons then count it once, as they do a run's own. Until that run has surely arrived, it also waits in a table.
import { groupBy, UserError } from "@spanreel/trace";
import { markDue } from "../analysis/queue.ts";
import { type Pool, transact } from "../database.ts";
import { holdProject, lockTraces } from "../locks.ts";
import { label } from "../summaries/labels.ts";
import { toComposedKey } from "../text.ts";
import { writeScores } from "./run-scores.ts";
import { OF_CONVERSATION, type Score } from "./score.ts";

/** How long a score waits for a later run than the one that it is on, and for any run at all. */
const WAITS = { placed: "10 minutes", unplaced: "7 days" };
const PAGE = 2000;

interface Waiting {
  project: string;
  conversation: string;
  name: string;
  score: string;
  placedOn: string | null;
  createdAt: Date;
}

interface Turn {
  conversation: string;
  id: string;
  time: Date;
}

export async function scoreConversation(
  pool: Pool,
  project: string,
  id: string,
  scores: Record<string, Score>,
): Promise<void> {
  const conversation = toComposedKey(id);
  const waiting = await transact(pool, async (sql) => {
    const createdAt = await holdProject(sql, project);
    if (!createdAt) throw new UserError(`The project ${project} has been deleted.`);
    const given = Object.entries(scores).map(([name, score]) => ({
      project,
      conversation,
      name: OF_CONVERSATION + name,
      score: JSON.stringify({ ...score, createdAt: score.createdAt ?? createdAt }),
      placedOn: null,
      createdAt,
    }));
    for (const { name, score } of given)
      await sql`
        insert into conversation_scores (project, conversation, name, score, created_at)
        values (${project}, ${conversation}, ${name}, ${score}, ${createdAt})
        on conflict (project, conversation, name) do update set score = excluded.score, created_at = excluded.created_at, placed_on = null`;
    return given;
  });
  await placeAll(pool, project, waiting);
}

/** Puts the waiting scores on the runs that have arrived since, and forgets those that have waited long enough. */
export async function placeWaitingScores(pool: Pool): Promise<void> {
  const { sql } = pool;
  const waiting = await sql<Waiting[]>`
    select project, conversation, name, score, placed_on as "placedOn", created_at as "createdAt"
    from conversation_scores order by created_at desc limit ${PAGE}`;
  if (waiting.length === 0) return;
  for (const [project, theirs] of groupBy(waiting, (score) => score.project))
    await placeAll(pool, project, theirs);
  await sql`
    delete from conversation_scores
    where created_at < now() - (case when placed_on is null then ${WAITS.unplaced}::text else ${WAITS.placed}::text end)::interval`;
}

async function placeAll(pool: Pool, project: string, waiting: Waiting[]): Promise<void> {
  const labels = waiting.map(({ conversation }) => label("conversation", conversation));
  const all = await pool.sql<Turn[]>`
    select conversation, trace_id as id, time from summaries
    where project = ${project} and replay_id is null and labels && ${labels}::text[] order by time, trace_id`;
  const conversations = groupBy(all, (turn) => turn.conversation);
  for (const one of waiting) {
    const turns = conversations.get(one.conversation) ?? [];
    const givenAt = new Date(JSON.parse(one.score).createdAt);
    const last = turns.findLast(({ time }) => time <= givenAt) ?? turns[0];
    if (last && last.id !== one.placedOn) await place(pool, one, last.id, turns);
  }
}

function place(pool: Pool, waiting: Waiting, traceId: string, turns: Turn[]): Promise<void> {
  const { project, conversation, name, score, placedOn } = waiting;
  return transact(pool, async (sql) => {
    const ids = turns.map(({ id }) => id);
    await lockTraces(sql, project, ids);
    // Of several servers, one moves it. It may also have been given anew meanwhile.
    const { count } = await sql`
      update conversation_scores set placed_on = ${traceId}
      where project = ${project} and conversation = ${conversation} and name = ${name} and score = ${score}
        and placed_on is not distinct from ${placedOn}`;
    if (count === 0) return;
    const earlier = await sql<{ id: string }[]>`
      delete from scores where project = ${project} and trace_id = any(${ids}::text[]) and name = ${name} returning trace_id as id`;
    for (const { id } of earlier) await markDue({ sql }, project, id);
    if (await markDue({ sql }, project, traceId))
      await writeScores(sql, project, traceId, { [name]: JSON.parse(score) });
  });
}

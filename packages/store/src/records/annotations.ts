import { randomUUID } from "node:crypto";
import { z } from "zod";
import { markDue } from "../analysis/queue.ts";
import { type Database, type Pool, transact } from "../database.ts";
import { scoreJson, writeScores } from "../scores/run-scores.ts";
import { type Score, scoresSchema } from "../scores/score.ts";
import type { Store } from "../store.ts";
import { storable } from "../text.ts";

const text = (most: number): z.ZodType<string, string> =>
  z.string().trim().min(1).max(most).transform(storable);

export const markSchema = z.object({ verdict: z.enum(["right", "wrong"]), reason: text(2000).nullish() });
export const noteSchema = z.object({ text: text(20_000), spanId: z.hex().length(16).nullish() });
export const subjectSchema = z.string().regex(/^(?:run|[\da-f]{16})$/, "expected `run`, or a finding's id");

const when = { createdAt: z.coerce.date().optional() };

/** What people and other programs have added to a trace. */
export const annotationsSchema = z.object({
  marks: z.array(markSchema.extend({ subject: subjectSchema, ...when })).optional(),
  notes: z.array(noteSchema.extend({ id: z.uuid().optional(), ...when })).optional(),
  scores: scoresSchema.optional(),
  feedback: scoresSchema.optional(),
  /** When a trace with no times of its own first arrived. */
  arrivedAt: z.coerce.date().optional(),
});

export type Annotations = z.output<typeof annotationsSchema>;

/** Adds to a trace's annotations, and has it analysed again. False if there is no such trace. */
export function annotate(pool: Pool, project: string, traceId: string, given: Annotations): Promise<boolean> {
  return transact(pool, async (sql) => {
    if (!(await markDue({ sql }, project, traceId))) return false;
    for (const { subject, verdict, reason = null, createdAt = new Date() } of given.marks ?? []) {
      await sql`
        insert into marks (project, trace_id, subject, verdict, reason, created_at)
        values (${project}, ${traceId}, ${subject}, ${verdict}, ${reason}, ${createdAt})
        on conflict (project, trace_id, subject) do update set verdict = excluded.verdict, reason = excluded.reason, created_at = excluded.created_at`;
    }
    for (const { id = randomUUID(), spanId = null, text, createdAt = new Date() } of given.notes ?? []) {
      await sql`
        insert into notes (project, trace_id, id, span_id, text, created_at)
        values (${project}, ${traceId}, ${id}, ${spanId}, ${text}, ${createdAt}) on conflict do nothing`;
    }
    await writeScores(sql, project, traceId, { ...given.scores, ...given.feedback });
    if (given.arrivedAt)
      await sql`update traces set first_seen_at = ${given.arrivedAt} where project = ${project} and id = ${traceId}`;
    return true;
  });
}

export function removeMark(pool: Pool, project: string, traceId: string, subject: string): Promise<boolean> {
  return transact(pool, async (sql) => {
    const exists = await markDue({ sql }, project, traceId);
    await sql`delete from marks where project = ${project} and trace_id = ${traceId} and subject = ${subject}`;
    return exists;
  });
}

export async function removeNote(
  { prisma }: Store,
  project: string,
  traceId: string,
  id: string,
): Promise<boolean> {
  return (await prisma.note.deleteMany({ where: { project, traceId, id } })).count > 0;
}

export interface TraceAnnotations {
  traceId: string;
  arrivedAt: Date;
  marks: { subject: string; verdict: "right" | "wrong"; reason: string | null; createdAt: string }[];
  notes: { id: string; spanId: string | null; text: string; createdAt: string }[];
  /** The numbers and booleans among the feedback, as numbers. */
  scores: Record<string, number>;
  /** The posted scores in full. */
  feedback: Record<string, Score>;
}

/** Of one trace, or of a page of production's traces in the order of their ids. */
export function readAnnotations(
  { sql }: Database,
  project: string,
  which: { id: string } | { after: string },
): Promise<TraceAnnotations[]> {
  const own = sql`project = ${project} and trace_id = traces.id`;
  return sql<TraceAnnotations[]>`
    select id as "traceId", first_seen_at as "arrivedAt",
      (select coalesce(json_agg(json_build_object('subject', subject, 'verdict', verdict, 'reason', reason, 'createdAt', created_at)), '[]')
        from marks where ${own}) as marks,
      (select coalesce(json_agg(json_build_object('id', id, 'spanId', span_id, 'text', text, 'createdAt', created_at) order by created_at), '[]')
        from notes where ${own}) as notes,
      (select coalesce(json_object_agg(name, value), '{}') from scores where ${own} and value is not null) as scores,
      (select coalesce(json_object_agg(name, ${scoreJson(sql)}), '{}') from scores where ${own}) as feedback
    from traces where project = ${project} and span_count > 0
      and ${"id" in which ? sql`id = ${which.id}` : sql`id > ${which.after} and replay_id is null`}
    order by id limit 200`;
}

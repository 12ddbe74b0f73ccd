import { randomUUID } from "node:crypto";
import type { Database, Transaction } from "../database.ts";
import { storable } from "../text.ts";

export const LEASE_SECONDS = 10;
const MAX_ATTEMPTS = 3;
const BATCH_TRACES = 250;
const BATCH_BYTES = 8 * 1024 * 1024;
const LARGE_BYTES = 4 * 1024 * 1024;

/** Ordinary traces are analysed in batches. One that is large, or has failed before, goes alone, holding up none of them. */
export type Lane = "ordinary" | "alone";

/** Some traces of one project, which no other worker takes for as long as the lease is renewed. */
export interface Lease {
  holder: string;
  project: string;
  ids: string[];
  /** Set when its one trace has used up its attempts, to how the last of them ended. */
  givenUp: string | null;
}

/** Takes the traces that have been due for longest, and counts an attempt on each. Null if none is due. */
export async function takeLease({ sql }: Database, lane: Lane): Promise<Lease | null> {
  // Not a join, for which Citus would open a transaction on every worker each time that this looks.
  const [{ held, failed }] = await sql<[{ held: string[]; failed: string[] }]>`
    select array(select trace_id || project from leases where expires_at > now()) as held,
      array(select trace_id || project from leases where expires_at <= now() and attempts > 0) as failed`;
  const isOrdinary = sql`bytes <= ${LARGE_BYTES} and set_aside is null and id || project <> all(${failed}::text[])`;
  const due = await sql<{ project: string; id: string; bytes: number; now: Date }[]>`
    select project, id, bytes::float8, now() from traces
    where due_at <= now() and id || project <> all(${held}::text[]) and (${isOrdinary}) = ${lane === "ordinary"}
    order by due_at limit ${lane === "ordinary" ? BATCH_TRACES : 1}`;
  if (!due[0]) return null;

  const { project, now } = due[0];
  const wanted: string[] = [];
  let bytes = 0;
  for (const trace of due) {
    if (trace.project !== project || bytes >= BATCH_BYTES) continue;
    bytes += trace.bytes;
    wanted.push(trace.id);
  }
  const holder = randomUUID();
  const taken = await sql<{ id: string; attempts: number; failure: string | null }[]>`
    insert into leases (project, trace_id, holder, expires_at, attempts)
    select ${project}, id, ${holder}, ${new Date(now.getTime() + LEASE_SECONDS * 1000)}, 1
    from unnest(${wanted.sort()}::text[]) as id
    on conflict (project, trace_id) do update
      set holder = excluded.holder, expires_at = excluded.expires_at, attempts = leases.attempts + 1
      where leases.expires_at <= ${now}
    returning trace_id as id, attempts, failure`;
  const spent = lane === "alone" && taken.find(({ attempts }) => attempts > MAX_ATTEMPTS);
  const givenUp = spent ? (spent.failure ?? "the server stopped each time that it tried") : null;
  return { holder, project, ids: taken.map(({ id }) => id), givenUp };
}

export async function renewLease({ sql }: Database, { project, holder }: Lease): Promise<void> {
  await sql`
    update leases set expires_at = now() + make_interval(secs => ${LEASE_SECONDS})
    where project = ${project} and holder = ${holder}`;
}

/** Gives traces back unanalysed. The attempt counts against those that are `blamed`, and against no other. */
export async function returnLease(
  { sql }: Database,
  { project, holder }: Lease,
  blamed: string[],
  failure: string,
): Promise<void> {
  const isBlamed = sql`trace_id = any(${blamed}::text[])`;
  await sql`
    update leases set holder = '', expires_at = now(),
      attempts = case when ${isBlamed} then attempts else attempts - 1 end,
      failure = case when ${isBlamed} then ${storable(failure)} else failure end
    where project = ${project} and holder = ${holder}`;
}

/**
 * Ends a lease in the transaction that saves its work, and gives the traces that it still held. A trace that was
 * given up on keeps its count, so that further spans do not start the attempts again.
 */
export async function endLease(sql: Transaction, { project, holder, givenUp }: Lease): Promise<Set<string>> {
  const held = sql`project = ${project} and holder = ${holder}`;
  const rows = givenUp
    ? await sql`update leases set holder = '', expires_at = now() where ${held} returning trace_id as id`
    : await sql`delete from leases where ${held} returning trace_id as id`;
  return new Set(rows.map(({ id }) => id));
}

/** Lets the traces of a project that have failed be tried afresh. */
export async function forgetAttempts({ sql }: Database, project: string): Promise<void> {
  await sql`delete from leases where project = ${project} and holder = ''`;
}

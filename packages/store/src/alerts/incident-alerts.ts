import type { FailMode } from "@spanreel/trace";
import { type Database, type Pool, type Transaction, transact } from "../database.ts";
import { type AlertEvent, enqueueAlerts } from "./outbox.ts";

/** How long a trace must have had no new span to count as settled. Exporters send a batch every 5 seconds. */
export const QUIET_MS = 6000;

interface Waiting {
  project: string;
  id: string;
  type: "incident.opened" | "incident.reopened";
  mode: FailMode | null;
  kind: string;
  agent: string | null;
  fix: string | null;
  /** Only a finding that settles after this time shows that it has come back. */
  since: Date | null;
}

interface Evidence {
  traceId: string;
  findingId: string;
  message: string;
  running: boolean;
}

/** Raises the alert of each new or reopened incident, once one of its findings has settled. */
export async function raiseIncidentAlerts(pool: Pool): Promise<void> {
  const waiting = await pool.sql<Waiting[]>`
    select project, id, alert as type, mode, kind, agent, fix,
      case when alert = 'incident.reopened' then resolved_at end as since
    from incidents where alert <> 'raised'`;
  for (const incident of waiting) {
    const evidence = await settledFinding(pool, incident);
    if (evidence) await transact(pool, (sql) => raise(sql, incident, evidence));
  }
}

async function settledFinding(
  { sql }: Database,
  { project, id, since }: Waiting,
): Promise<Evidence | undefined> {
  const [finding] = await sql<Evidence[]>`
    select trace_id as "traceId", findings.id as "findingId", message, running
    from findings join traces on (traces.project, traces.id) = (findings.project, trace_id)
    where findings.project = ${project} and incident_id = ${id} and settles_at between ${since ?? new Date(0)} and now()
      and (running or due_at is null)
    order by time limit 1`;
  return finding;
}

async function raise(sql: Transaction, incident: Waiting, evidence: Evidence): Promise<void> {
  const { project, id: incidentId, type, mode, kind, agent, fix } = incident;
  const { count } = await sql`
    update incidents set alert = 'raised' where project = ${project} and id = ${incidentId} and alert = ${type}`;
  if (count === 0) return;
  // A loop that was alerted on while it ran may since have been filed under another agent.
  const earlier = await sql<{ event: string }[]>`
    select event from alerts where project = ${project} and trace_id = ${evidence.traceId}`;
  const events = earlier.map(({ event }): AlertEvent => JSON.parse(event));
  if (events.some((event) => event.findingId === evidence.findingId && event.running)) return;
  await enqueueAlerts({ sql }, project, [{ type, incidentId, mode, kind, agent, fix, ...evidence }]);
}

/** After incidents have lost findings: one that has none left to bear its alert out will alert again. */
export async function rearm(sql: Transaction, project: string, incidentIds: string[]): Promise<void> {
  if (incidentIds.length === 0) return;
  const incidents = await sql<{ id: string; since: Date | null }[]>`
    select id, resolved_at as since from incidents
    where project = ${project} and id = any(${incidentIds}::text[]) and alert is not null order by id`;
  for (const { id, since } of incidents) {
    const left = await sql`
      select from findings where project = ${project} and incident_id = ${id} and settles_at >= ${since ?? new Date(0)}
      order by time desc limit 1`;
    if (left.count === 0)
      await sql`update incidents set alert = null where project = ${project} and id = ${id}`;
  }
}

/** Deletes the alerts that quote some traces. One that had yet to be delivered is raised anew, from another trace. */
export async function withdrawAlerts(sql: Transaction, project: string, traceIds: string[]): Promise<void> {
  const deleted = await sql<{ event: string; dueAt: Date | null }[]>`
    delete from alerts where project = ${project} and trace_id = any(${traceIds}::text[]) returning event, due_at as "dueAt"`;
  for (const { event } of deleted.filter(({ dueAt }) => dueAt)) {
    const { type, incidentId = "" }: AlertEvent = JSON.parse(event);
    await sql`update incidents set alert = ${type} where project = ${project} and id = ${incidentId} and status = 'open'`;
  }
}

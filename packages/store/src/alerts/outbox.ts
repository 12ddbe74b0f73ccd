import { randomUUID } from "node:crypto";
import type { FailMode } from "@spanreel/trace";
import type { Database } from "../database.ts";
import { storable } from "../text.ts";

export type AgentMetric = "errorRate" | "costUsd" | "p95Ms";

export interface AlertEvent {
  type:
    | "incident.opened"
    | "incident.reopened"
    | "rate.exceeded"
    | "limit.exceeded"
    | "score.exceeded"
    | "test";
  message: string;
  mode: FailMode | null;
  agent?: string | null;
  incidentId?: string;
  traceId?: string;
  findingId?: string;
  /** The trace is of a loop that is still going on. */
  running?: boolean;
  kind?: string;
  fix?: string | null;
  metric?: AgentMetric;
  /** The condition of a rule on scores. */
  score?: string;
  value?: number;
  limit?: number;
}

export interface DueAlert {
  project: string;
  id: string;
  event: AlertEvent;
  /** Those before this one. */
  attempts: number;
  webhook: { url: string; secret: string } | null;
}

/** About 18 hours of tries, each after twice the wait of the last. */
const MAX_ATTEMPTS = 16;
/** Longer than a post can take. If its server dies, another sends the alert after this. */
const CLAIM_SECONDS = 20;

/** Does nothing for a project that has no webhook. */
export async function enqueueAlerts({ sql }: Database, project: string, events: AlertEvent[]): Promise<void> {
  for (const event of events) {
    await sql`
      insert into alerts (project, id, trace_id, event)
      select id, ${randomUUID()}, ${event.traceId ?? null}, ${JSON.stringify(event)} from projects
      where id = ${project} and webhook_url is not null`;
  }
}

export async function projectsWithDueAlerts({ sql }: Database): Promise<string[]> {
  const rows = await sql<{ project: string }[]>`select distinct project from alerts where due_at <= now()`;
  return rows.map(({ project }) => project);
}

/** Takes a project's next alert, which no other server then sends. */
export async function claimAlert({ sql }: Database, project: string): Promise<DueAlert | null> {
  const [row] = await sql<(Omit<DueAlert, "event"> & { event: string })[]>`
    update alerts set due_at = now() + make_interval(secs => ${CLAIM_SECONDS})
    where project = ${project} and due_at <= now()
      and id = (select id from alerts where project = ${project} and due_at <= now() order by due_at limit 1)
    returning project, id, event, attempts, (
      select json_build_object('url', webhook_url, 'secret', webhook_secret) from projects
      where id = ${project} and webhook_url is not null) as webhook`;
  return row ? { ...row, event: JSON.parse(row.event) } : null;
}

/** `error` is null if the alert was delivered. */
export async function recordAttempt({ sql }: Database, alert: DueAlert, error: string | null): Promise<void> {
  const attempts = alert.attempts + 1;
  const willRetry = error !== null && alert.webhook !== null && attempts < MAX_ATTEMPTS;
  await sql`
    update alerts set attempts = ${attempts}, last_error = ${error && storable(error)},
      delivered_at = ${error === null ? sql`now()` : sql`null`},
      due_at = ${willRetry ? sql`now() + make_interval(secs => ${2 ** attempts})` : sql`null`}
    where project = ${alert.project} and id = ${alert.id}`;
}

/** A line of the log of deliveries. */
export interface Delivery {
  /** The `webhook-id` that it is sent with. */
  id: string;
  event: AlertEvent;
  status: "waiting" | "delivered" | "failed";
  attempts: number;
  lastError: string | null;
  createdAt: Date;
  deliveredAt: Date | null;
  nextAttemptAt: Date | null;
}

/** The newest first. */
export async function listDeliveries({ sql }: Database, project: string, limit: number): Promise<Delivery[]> {
  const rows = await sql<(Omit<Delivery, "event"> & { event: string })[]>`
    select id, event, attempts, last_error as "lastError", created_at as "createdAt", delivered_at as "deliveredAt",
      due_at as "nextAttemptAt",
      case when delivered_at is not null then 'delivered' when due_at is null then 'failed' else 'waiting' end as status
    from alerts where project = ${project} order by created_at desc limit ${limit}`;
  return rows.map((row) => ({ ...row, event: JSON.parse(row.event) }));
}

import { randomUUID } from "node:crypto";
import { FAIL_MODES, type FailMode } from "@spanreel/trace";
import { type Database, type Pool, transact } from "../database.ts";
import { storable } from "../text.ts";

export interface AlertEvent {
  type: "incident.opened" | "incident.reopened" | "rate.exceeded" | "test";
  message: string;
  mode: FailMode | null;
  incidentId?: string;
  traceId?: string;
  kind?: string;
  agent?: string | null;
  fix?: string | null;
}

export interface DueAlert {
  project: string;
  id: string;
  event: AlertEvent;
  url: string;
  secret: string;
}

/** About a day of tries, each after twice the wait of the last. */
const MAX_ATTEMPTS = 16;
/** Fewer runs than this make a rate mean little. */
const LEAST_RUNS = 20;

/** Does nothing for a project that has no webhook. */
export async function enqueueAlerts({ sql }: Database, project: string, events: AlertEvent[]): Promise<void> {
  for (const event of events) {
    await sql`
      insert into alerts (project, id, trace_id, event)
      select id, ${randomUUID()}, ${event.traceId ?? null}, ${JSON.stringify(event)} from projects
      where id = ${project} and webhook_url is not null`;
  }
}

/** Delivers one due alert, which stays locked meanwhile so that no other server sends it. False if none was due. */
export function deliverNext(
  pool: Pool,
  deliver: (alert: DueAlert) => Promise<string | null>,
): Promise<boolean> {
  return transact(pool, async (sql) => {
    const [alert] = await sql<DueAlert[]>`
      select alerts.project, alerts.id, event::json, webhook_url as url, webhook_secret as secret
      from alerts join projects on projects.id = alerts.project
      where due_at <= now() order by due_at limit 1 for update of alerts skip locked`;
    if (!alert) return false;
    const error = alert.url ? await deliver(alert) : "The webhook was removed.";
    const mayRetry = error !== null && Boolean(alert.url);
    await sql`
      update alerts set attempts = attempts + 1, last_error = ${error && storable(error)},
        delivered_at = case when ${error === null} then now() end,
        due_at = case when ${mayRetry} and attempts + 1 < ${MAX_ATTEMPTS} then clock_timestamp() + make_interval(secs => 2 ^ (attempts + 1)) end
      where project = ${alert.project} and id = ${alert.id}`;
    return true;
  });
}

type Watched = { id: string; limits: Partial<Record<FailMode, number>>; above: FailMode[] };

/** Alerts once each time that a fail mode's share of this hour's and the last hour's runs passes its limit. */
export function checkRates(pool: Pool): Promise<void> {
  return transact(pool, async (sql) => {
    const projects = await sql<Watched[]>`
      select id, rate_limits as limits, rates_above as above from projects
      where rate_limits <> '{}' and webhook_url is not null for no key update skip locked`;
    for (const { id, limits, above } of projects) {
      const [recent] = await sql<[Record<FailMode | "runs", number>]>`
        select sum(runs)::int as runs, sum(hallucination)::int as hallucination, sum(loop)::int as loop,
          sum(hijack)::int as hijack, sum(sandbagging)::int as sandbagging
        from run_rollups where project = ${id} and hour > now() - interval '2 hours'`;
      const now = FAIL_MODES.filter(
        (mode) => recent.runs >= LEAST_RUNS && recent[mode] / recent.runs > (limits[mode] ?? 1),
      );
      const events = now
        .filter((mode) => !above.includes(mode))
        .map((mode): AlertEvent => {
          const message = `${recent[mode]} of the last ${recent.runs} runs were flagged, past the limit of ${Math.round((limits[mode] ?? 1) * 1000) / 10}%.`;
          return { type: "rate.exceeded", mode, message };
        });
      await enqueueAlerts({ sql }, id, events);
      if (now.join() !== above.join())
        await sql`update projects set rates_above = ${now}::text[] where id = ${id}`;
    }
  });
}

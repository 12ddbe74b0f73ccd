import { groupBy } from "@spanreel/trace";
import type { Transaction } from "../database.ts";
import { type AlertEvent, enqueueAlerts } from "../records/alerts.ts";
import { compareKeys } from "../text.ts";
import type { Occurrence } from "./occurrences.ts";

/** Replaces some traces' findings. An incident that is new, or was resolved and has come back, raises an alert. */
export async function saveOccurrences(
  sql: Transaction,
  project: string,
  traceIds: string[],
  occurrences: Occurrence[],
): Promise<void> {
  const old = await sql<{ key: string }[]>`
    delete from findings where project = ${project} and trace_id = any(${traceIds}::text[]) returning trace_id || id || incident_id as key`;
  if (occurrences.length === 0) return;
  await sql`
    insert into findings (project, trace_id, id, incident_id, time, message, detectors_version)
    select ${project}, * from json_to_recordset(${JSON.stringify(occurrences)}::text::json)
      as given ("traceId" text, id text, "incidentId" text, time timestamptz, message text, "detectorsVersion" int)`;

  const known = new Set(old.map(({ key }) => key));
  const fresh = groupBy(
    occurrences.filter(({ traceId, id, incidentId }) => !known.has(traceId + id + incidentId)),
    ({ incidentId }) => incidentId,
  );
  const latest = [...fresh.values()]
    .map((group) => group.reduce((a, b) => (b.endedAt > a.endedAt ? b : a)))
    .sort((a, b) => compareKeys(a.incidentId, b.incidentId));
  if (latest.length === 0) return;

  const given = sql`json_to_recordset(${JSON.stringify(latest)}::text::json)
    as given ("incidentId" text, mode text, kind text, agent text, tool text, fix text, "endedAt" timestamptz)`;
  const opened = await sql<{ id: string }[]>`
    insert into incidents (project, id, mode, kind, agent, tool, fix)
    select ${project}, "incidentId", mode, kind, agent, tool, fix from ${given}
    on conflict do nothing returning id`;
  const reopened = await sql<{ id: string }[]>`
    update incidents set status = 'open', reopened_at = now() from ${given}
    where project = ${project} and id = "incidentId" and status = 'resolved' and resolved_at < "endedAt" returning id`;

  const types = new Map<string, AlertEvent["type"]>([
    ...opened.map(({ id }) => [id, "incident.opened"] as const),
    ...reopened.map(({ id }) => [id, "incident.reopened"] as const),
  ]);
  const events = latest.flatMap(
    ({ incidentId, traceId, mode, kind, agent, message, fix, demo }): AlertEvent[] => {
      const type = types.get(incidentId);
      return type && !demo ? [{ type, incidentId, traceId, mode, kind, agent, message, fix }] : [];
    },
  );
  await enqueueAlerts({ sql }, project, events);
}

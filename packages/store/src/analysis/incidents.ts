import { groupBy } from "@spanreel/trace";
import { rearm } from "../alerts/incident-alerts.ts";
import type { Transaction } from "../database.ts";
import { compareKeys } from "../text.ts";
import type { Occurrence } from "./occurrences.ts";

type Earlier = Pick<Occurrence, "traceId" | "id" | "incidentId" | "running" | "settlesAt">;

const findingKey = ({ traceId, id }: Earlier): string => traceId + id;
const placeKey = ({ traceId, incidentId }: Earlier): string => traceId + incidentId;

/** Replaces some traces' findings, and opens or reopens their incidents. */
export async function saveOccurrences(
  sql: Transaction,
  project: string,
  traceIds: string[],
  found: Occurrence[],
): Promise<void> {
  const old = await sql<Earlier[]>`
    delete from findings where project = ${project} and trace_id = any(${traceIds}::text[])
    returning trace_id as "traceId", id, incident_id as "incidentId", running, settles_at as "settlesAt"`;
  const settling = new Map(
    old.filter(({ settlesAt }) => settlesAt).map((earlier) => [placeKey(earlier), earlier]),
  );
  const occurrences = found.map((occurrence) => {
    const earlier = settling.get(placeKey(occurrence));
    // A loop that goes on sends span after span, which must not put its alert off for ever.
    const goesOn = earlier?.running && occurrence.running && occurrence.settlesAt;
    return goesOn ? { ...occurrence, settlesAt: earlier.settlesAt } : occurrence;
  });

  if (occurrences.length > 0) {
    await sql`
      insert into findings (project, trace_id, id, incident_id, time, message, detectors_version, running, settles_at)
      select ${project}, * from json_to_recordset(${JSON.stringify(occurrences)}::text::json) as given (
        "traceId" text, id text, "incidentId" text, time timestamptz, message text, "detectorsVersion" int,
        running boolean, "settlesAt" timestamptz)`;
    await open(sql, project, occurrences);
    await reopen(
      sql,
      project,
      occurrences.filter((one) => one.settlesAt && !settling.has(placeKey(one))),
    );
    await markForAlert(
      sql,
      project,
      occurrences.filter(({ settlesAt, demo }) => settlesAt && !demo),
    );
  }

  // A finding that has only moved, as when a run's agent becomes known, was no false alarm.
  const standing = new Set(
    occurrences.flatMap((occurrence) => [findingKey(occurrence), placeKey(occurrence)]),
  );
  const undone = [...settling.values()].filter(
    (one) => !standing.has(findingKey(one)) && !standing.has(placeKey(one)),
  );
  await rearm(
    sql,
    project,
    undone.map(({ incidentId }) => incidentId),
  );
}

/** The latest occurrence of each incident, in key order. */
function latestOf(occurrences: Occurrence[]): Occurrence[] {
  return [...groupBy(occurrences, ({ incidentId }) => incidentId).values()]
    .map((group) => group.reduce((a, b) => (b.endedAt > a.endedAt ? b : a)))
    .sort((a, b) => compareKeys(a.incidentId, b.incidentId));
}

async function open(sql: Transaction, project: string, occurrences: Occurrence[]): Promise<void> {
  await sql`
    insert into incidents (project, id, mode, kind, agent, tool, fix)
    select ${project}, * from json_to_recordset(${JSON.stringify(latestOf(occurrences))}::text::json)
      as given ("incidentId" text, mode text, kind text, agent text, tool text, fix text)
    on conflict do nothing`;
}

async function reopen(sql: Transaction, project: string, fresh: Occurrence[]): Promise<void> {
  if (fresh.length === 0) return;
  await sql`
    update incidents set status = 'open', reopened_at = now(), alert = null
    from json_to_recordset(${JSON.stringify(latestOf(fresh))}::text::json) as given ("incidentId" text, "endedAt" timestamptz)
    where project = ${project} and id = "incidentId" and status = 'resolved' and resolved_at < "endedAt"`;
}

async function markForAlert(sql: Transaction, project: string, settling: Occurrence[]): Promise<void> {
  if (settling.length === 0) return;
  await sql`
    update incidents set alert = case when resolved_at is null then 'incident.opened' else 'incident.reopened' end
    where project = ${project} and id = any(${settling.map(({ incidentId }) => incidentId)}::text[])
      and status = 'open' and alert is null`;
}

import type { FailMode } from "@spanreel/trace";
import { z } from "zod";
import type { Database } from "../database.ts";
import { label } from "../summaries/labels.ts";
import { type RollupFilter, whereRollups, whereRollupsAndParts } from "./rollup-filter.ts";

export const INCIDENT_STATUSES = ["open", "resolved", "muted"] as const;
export type IncidentStatus = (typeof INCIDENT_STATUSES)[number];

export const TREND_DAYS = 14;

/** Findings with one cause. */
export interface Incident {
  id: string;
  /** Null for runs that a person marked as wrong, or that have a bad score. */
  mode: FailMode | null;
  kind: string;
  agent: string | null;
  tool: string | null;
  fix: string | null;
  status: IncidentStatus;
  reopenedAt: Date | null;
  count: number;
  wastedCostUsd: number;
  models: string[];
  firstSeen: Date;
  lastSeen: Date;
  /** Of its latest finding. */
  message: string;
  traceId: string;
  /** Findings in each of the last `TREND_DAYS` spans of 24 hours, the oldest first. */
  trend: number[];
}

export interface IncidentQuery extends RollupFilter {
  id?: string;
  status?: IncidentStatus;
  mode?: FailMode;
  limit?: number;
  offset?: number;
}

type Counted = Omit<Incident, keyof Latest | "firstSeen" | "trend">;
type Latest = Pick<Incident, "lastSeen" | "message" | "traceId">;

/** The most frequent first. The counts are those within the filter, and the latest finding is its model's. */
export async function listIncidents(
  { sql }: Database,
  project: string,
  query: IncidentQuery = {},
): Promise<Incident[]> {
  const { id, status, mode, model, limit = 100, offset = 0 } = query;
  const counted = sql`count_rollups where ${whereRollups(sql, project, query)} and kind = 'incident' and total > 0`;
  const isCounted = model === undefined ? sql`not is_part` : sql`true`;
  // With a plain join and no statistics yet, Postgres would add up the counts again for each incident.
  const listed = await sql<Counted[]>`
    select id, mode, kind, agent, tool, fix, status, reopened_at as "reopenedAt", count, "wastedCostUsd", models
    from (
      select name, sum(total) filter (where ${isCounted})::int as count, array_remove(array_agg(distinct model), '') as models,
        sum(wasted_cost_usd) filter (where ${isCounted})::float8 as "wastedCostUsd"
      from count_rollups where ${whereRollupsAndParts(sql, project, query)} and kind = 'incident' and total > 0
        ${id ? sql`and name = ${id}` : sql``} group by name) as counts,
      lateral (select * from incidents where project = ${project} and id = name limit 1) as incident
    where count > 0 ${status ? sql`and status = ${status}` : sql``} ${mode ? sql`and mode = ${mode}` : sql``}
    order by count desc, id limit ${limit} offset ${offset}`;
  if (listed.length === 0) return [];

  const ids = listed.map((incident) => incident.id);
  const [days, ends] = await Promise.all([
    sql<{ name: string; ago: number; total: number }[]>`
      select name, floor(extract(epoch from now() - hour) / 86400)::int as ago, sum(total)::int as total
      from ${counted} and hour > now() - make_interval(days => ${TREND_DAYS}) and name = any(${ids}::text[]) group by 1, 2`,
    endsOf({ sql }, project, ids, model),
  ]);
  const totals = new Map(days.map(({ name, ago, total }) => [`${name} ${ago}`, total]));
  return listed.flatMap((incident) => {
    const trend = Array.from({ length: TREND_DAYS }, (_, ago) => totals.get(`${incident.id} ${ago}`) ?? 0);
    const found = ends.get(incident.id);
    return found ? { ...incident, ...found, trend: trend.reverse() } : [];
  });
}

/** Each incident's first and latest finding. The rollups say which hours they are in, so that no others are read. */
async function endsOf(
  { sql }: Database,
  project: string,
  ids: string[],
  model: string | undefined,
): Promise<Map<string, Latest & { firstSeen: Date }>> {
  const hours = await sql`
    select name, min(hour) + interval '1 hour' as before, max(hour) filter (where ${whereRollups(sql, project, { model })}) as since
    from count_rollups where project = ${project} and kind = 'incident' and total > 0 and name = any(${ids}::text[])
    group by name`;
  const theirs = sql`findings
    join json_to_recordset(${JSON.stringify(hours)}::text::json) as hours (name text, before timestamptz, since timestamptz)
      on project = ${project} and incident_id = name`;
  const ofModel = sql`and exists (select from summaries
    where project = ${project} and trace_id = findings.trace_id and labels @> ${[label("model", model ?? "")]}::text[])`;
  const [firsts, latests] = await Promise.all([
    sql<{ name: string; time: Date }[]>`
      select incident_id as name, min(time) as time from ${theirs} where time < before group by incident_id`,
    sql<(Latest & { name: string })[]>`
      select distinct on (incident_id) incident_id as name, time as "lastSeen", message, trace_id as "traceId"
      from ${theirs} where time >= since ${model ? ofModel : sql``} order by incident_id, time desc, trace_id`,
  ]);
  const firstSeen = new Map(firsts.map(({ name, time }) => [name, time]));
  return new Map(
    latests.map(({ name, ...latest }) => [
      name,
      { ...latest, firstSeen: firstSeen.get(name) ?? latest.lastSeen },
    ]),
  );
}

/** False if there is no such incident. */
export async function setIncidentStatus(
  { sql }: Database,
  project: string,
  id: string,
  status: IncidentStatus,
): Promise<boolean> {
  const { count } = await sql`
    update incidents set status = ${status}, reopened_at = null, resolved_at = case when ${status === "resolved"} then now() end
    where project = ${project} and id = ${id}`;
  return count > 0;
}

const name = z
  .string()
  .max(2000)
  .refine((text) => !/[\0\p{Surrogate}]/u.test(text));

/** What a person has decided about an incident, as a project's export holds it. */
export const decisionSchema = z.object({
  id: z.hex().length(16),
  kind: name,
  mode: name.nullable(),
  agent: name.nullable(),
  tool: name.nullable(),
  fix: name.nullable(),
  status: z.enum(INCIDENT_STATUSES),
  resolvedAt: z.coerce.date().nullable(),
});
type Decision = z.output<typeof decisionSchema>;

export function listDecisions({ sql }: Database, project: string): Promise<Decision[]> {
  return sql`select id, kind, mode, agent, tool, fix, status, resolved_at as "resolvedAt" from incidents where project = ${project} and status <> 'open'`;
}

export async function restoreDecision(
  { sql }: Database,
  project: string,
  { resolvedAt, ...decision }: Decision,
): Promise<void> {
  await sql`
    insert into incidents ${sql({ ...decision, project, resolved_at: resolvedAt })}
    on conflict (project, id) do update set status = excluded.status, resolved_at = excluded.resolved_at`;
}

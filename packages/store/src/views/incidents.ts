import type { FailMode } from "@spanreel/trace";
import { z } from "zod";
import type { Database } from "../database.ts";
import { label } from "../summaries/labels.ts";
import { type RollupFilter, whereRollups } from "./rollup-filter.ts";

export const INCIDENT_STATUSES = ["open", "resolved", "muted"] as const;
export type IncidentStatus = (typeof INCIDENT_STATUSES)[number];

export const TREND_DAYS = 14;

/** Findings with one cause. */
export interface Incident {
  id: string;
  /** Null for runs that a person marked as wrong. */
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

/** The most frequent first. The counts are those within the filter, and the latest finding is its model's. */
export function listIncidents(
  { sql }: Database,
  project: string,
  query: IncidentQuery = {},
): Promise<Incident[]> {
  const { id, status, mode, model, limit = 100, offset = 0 } = query;
  const counted = sql`count_rollups where ${whereRollups(sql, project, query)} and kind = 'incident' and total > 0`;
  const own = sql`findings where project = ${project} and incident_id = listed.id`;
  const ofModel = sql`and exists (select from summaries
    where project = ${project} and trace_id = findings.trace_id and labels @> ${[label("model", model ?? "")]}::text[])`;
  return sql<Incident[]>`
    with counts as (
      select name, sum(total)::int as count, sum(wasted_cost_usd)::float8 as "wastedCostUsd",
        array_remove(array_agg(distinct model), '') as models
      from ${counted} ${id ? sql`and name = ${id}` : sql``} group by name
    ), listed as (
      select id, mode, kind, agent, tool, fix, status, reopened_at as "reopenedAt", count, "wastedCostUsd", models
      from incidents join counts on name = id
      where project = ${project} ${status ? sql`and status = ${status}` : sql``} ${mode ? sql`and mode = ${mode}` : sql``}
      order by count desc, id limit ${limit} offset ${offset}
    ), days as (
      select name, floor(extract(epoch from now() - hour) / 86400)::int as ago, sum(total)::int as total
      from ${counted} and hour > now() - make_interval(days => ${TREND_DAYS}) and name in (select id from listed) group by 1, 2
    )
    select listed.*, latest.*, (select min(time) from ${own}) as "firstSeen",
      array(select coalesce(total, 0) from generate_series(0, ${TREND_DAYS - 1}::int) as day
        left join days on ago = day and name = listed.id order by day desc) as trend
    from listed, lateral (select time as "lastSeen", message, trace_id as "traceId"
      from ${own} ${model ? ofModel : sql``} order by time desc limit 1) as latest
    order by count desc, id`;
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

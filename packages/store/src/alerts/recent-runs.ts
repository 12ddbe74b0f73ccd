import { FAIL_MODES } from "@spanreel/trace";
import { RUN_COLUMNS, type Share } from "../analysis/rollups.ts";
import { type Pool, transact } from "../database.ts";
import { label } from "../summaries/labels.ts";
import { QUIET_MS } from "./incident-alerts.ts";

const FIGURES = ["runs", "errors", "cost_usd", ...FAIL_MODES] as const;

export interface AgentRuns extends Record<(typeof FIGURES)[number], number> {
  agent: string;
  /** How many runs there were in each bucket of durations. */
  latencies: Record<string, number>;
}

/**
 * Each agent's settled runs of this hour and the last. The rollups also hold the runs that are still arriving,
 * whose findings may yet be undone, so their shares are taken out again.
 */
export function recentRuns(pool: Pool, project: string): Promise<AgentRuns[]> {
  return transact(pool, async (sql) => {
    await sql`set transaction isolation level repeatable read`;
    const [{ from, to }] = await sql<[{ from: Date; to: Date }]>`
      select date_trunc('hour', now(), 'UTC') - interval '1 hour' as from, date_trunc('hour', now(), 'UTC') + interval '1 hour' as to`;
    const recent = sql`project = ${project} and hour >= ${from} and hour < ${to} and not is_part`;
    const totals = await sql<AgentRuns[]>`
      select agent, ${sql.unsafe(FIGURES.map((name) => `sum(${name})::float8 as ${name}`).join(", "))}
      from run_rollups where ${recent} group by agent`;
    const agents = new Map(
      totals.map((runs): [string, AgentRuns] => [runs.agent, { ...runs, latencies: {} }]),
    );
    const addLatency = (agent: string, bucket: string, count: number): void => {
      const latencies = agents.get(agent)?.latencies ?? {};
      latencies[bucket] = (latencies[bucket] ?? 0) + count;
    };
    const buckets = await sql<{ agent: string; name: string; total: number }[]>`
      select agent, name, total from count_rollups where ${recent} and kind = 'latency'`;
    for (const { agent, name, total } of buckets) addLatency(agent, name, total);

    const arriving = await sql<{ id: string }[]>`
      select id from traces where project = ${project} and last_seen_at > now() - make_interval(secs => ${QUIET_MS / 1000})`;
    const unsettled = await sql<{ share: string }[]>`
      select share from summaries where project = ${project} and replay_id is null and time >= ${from} and time < ${to}
        and (labels @> ${[label("status", "running")]}::text[] or trace_id = any(${arriving.map(({ id }) => id)}::text[]))`;
    for (const row of unsettled) {
      const share: Share = JSON.parse(row.share);
      const runs = agents.get(share.agent);
      if (runs) for (const name of FIGURES) runs[name] -= share.run[RUN_COLUMNS.indexOf(name)] ?? 0;
      for (const [kind, bucket] of share.counts) if (kind === "latency") addLatency(share.agent, bucket, -1);
    }
    return [...agents.values()];
  });
}

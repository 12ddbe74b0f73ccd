import { FAIL_MODES, type FailMode } from "@spanreel/trace";
import { z } from "zod";
import { LATENCY_BASE } from "../analysis/rollups.ts";
import { type Pool, transact } from "../database.ts";
import type { ScoreRule } from "../scores/condition.ts";
import { storable, toKey } from "../text.ts";
import { type AgentMetric, type AlertEvent, enqueueAlerts } from "./outbox.ts";
import { type AgentRuns, recentRuns } from "./recent-runs.ts";
import { recentScores } from "./recent-scores.ts";

/** Fewer runs than this make a rate or a percentile mean little. */
const LEAST_RUNS = 20;

export const agentLimitsSchema = z
  .strictObject({
    agent: z
      .string()
      .min(1)
      .max(1000)
      .transform(storable)
      .nullable()
      .default(null)
      .describe("Null for each agent that has no limits of its own"),
    errorRate: z.number().min(0).lt(1).optional().describe("The share of runs that end in an error"),
    costUsd: z.number().min(0).optional().describe("What the runs cost together"),
    p95Ms: z.number().min(0).optional().describe("The duration that one run in twenty passes"),
  })
  .array()
  .max(100);

export type AgentLimits = z.output<typeof agentLimitsSchema>[number];

interface Metric {
  /** Null where there are too few runs to tell. */
  of(runs: AgentRuns): number | null;
  describe(runs: AgentRuns, value: number, limit: number): string;
}

const percent = (share: number): string => `${Math.round(share * 1000) / 10}%`;
const dollars = (usd: number): string => `$${Number(usd.toPrecision(3))}`;
const seconds = (ms: number): string => `${Number((ms / 1000).toPrecision(2))} s`;

const METRICS: Record<AgentMetric, Metric> = {
  errorRate: {
    of: ({ runs, errors }) => (runs >= LEAST_RUNS ? errors / runs : null),
    describe: ({ runs, errors }, _, limit) =>
      `${errors} of the last ${runs} runs ended in an error, past the limit of ${percent(limit)}.`,
  },
  costUsd: {
    of: ({ runs, cost_usd }) => (runs > 0 ? cost_usd : null),
    describe: (_, value, limit) =>
      `The runs of this hour and the last cost ${dollars(value)}, past the limit of ${dollars(limit)}.`,
  },
  p95Ms: {
    of: ({ latencies }) => p95Of(latencies),
    describe: (_, value, limit) =>
      `One run in twenty took over ${seconds(value)}, past the limit of ${seconds(limit)}.`,
  },
};

/** The lower edge of its bucket, so that a limit is never said to be passed when it is not. */
function p95Of(latencies: AgentRuns["latencies"]): number | null {
  const buckets = Object.entries(latencies).sort(([a], [b]) => Number(a) - Number(b));
  const runs = buckets.reduce((sum, [, count]) => sum + count, 0);
  let below = 0;
  for (const [bucket, count] of runs >= LEAST_RUNS ? buckets : []) {
    below += count;
    if (below >= runs * 0.95) return LATENCY_BASE ** (Number(bucket) - 1);
  }
  return null;
}

interface Watched {
  id: string;
  rateLimits: Partial<Record<FailMode, number>>;
  agentLimits: AgentLimits[];
  scoreRules: ScoreRule[];
  above: string[];
}

/** Alerts once each time that a figure of this hour's and the last hour's runs passes its limit. */
export async function checkLimits(pool: Pool): Promise<void> {
  const projects = await pool.sql<Watched[]>`
    select id, rate_limits as "rateLimits", agent_limits as "agentLimits", score_rules as "scoreRules", rates_above as above from projects
    where (rate_limits <> '{}' or agent_limits <> '[]' or score_rules @? '$[*].limit') and webhook_url is not null`;
  for (const project of projects) {
    const { id, above } = project;
    const agents = await recentRuns(pool, id);
    const passed = new Map([
      ...passedRates(project, agents),
      ...passedAgentLimits(project, agents),
      ...(await passedScoreLimits(pool, project)),
    ]);
    const keys = [...passed.keys()].sort();
    if (keys.join() === above.join()) continue;
    await transact(pool, async (sql) => {
      // Of several servers that see the same change, one makes it.
      const { count } = await sql`
        update projects set rates_above = ${keys}::text[] where id = ${id} and rates_above = ${above}::text[]`;
      const events = [...passed].flatMap(([key, event]) => (above.includes(key) ? [] : event));
      if (count > 0) await enqueueAlerts({ sql }, id, events);
    });
  }
}

function* passedRates({ rateLimits }: Watched, agents: AgentRuns[]): Iterable<[string, AlertEvent]> {
  const total = (figure: FailMode | "runs"): number => agents.reduce((sum, agent) => sum + agent[figure], 0);
  for (const mode of FAIL_MODES) {
    const [runs, flagged, limit = 1] = [total("runs"), total(mode), rateLimits[mode]];
    if (runs < LEAST_RUNS || flagged / runs <= limit) continue;
    const message = `${flagged} of the last ${runs} runs were flagged, past the limit of ${percent(limit)}.`;
    yield [mode, { type: "rate.exceeded", mode, message, value: flagged / runs, limit }];
  }
}

async function passedScoreLimits(pool: Pool, { id, scoreRules }: Watched): Promise<[string, AlertEvent][]> {
  const passed: [string, AlertEvent][] = [];
  for (const { when: score, limit } of scoreRules) {
    if (limit === undefined) continue;
    const { runs, bad } = await recentScores(pool, id, score);
    if (runs < LEAST_RUNS || bad / runs <= limit) continue;
    const message = `${bad} of the last ${runs} runs with this score have ${score}, past the limit of ${percent(limit)}.`;
    passed.push([
      `score ${score}`,
      { type: "score.exceeded", mode: null, score, message, value: bad / runs, limit },
    ]);
  }
  return passed;
}

function* passedAgentLimits({ agentLimits }: Watched, agents: AgentRuns[]): Iterable<[string, AlertEvent]> {
  for (const runs of agents) {
    const limits =
      agentLimits.find(({ agent }) => agent !== null && toKey(agent) === runs.agent) ??
      agentLimits.find(({ agent }) => agent === null);
    for (const metric of Object.keys(METRICS) as AgentMetric[]) {
      const [value, limit] = [METRICS[metric].of(runs), limits?.[metric]];
      if (value === null || limit === undefined || value <= limit) continue;
      const message = METRICS[metric].describe(runs, value, limit);
      yield [
        `${metric} ${runs.agent}`,
        { type: "limit.exceeded", mode: null, agent: runs.agent || null, metric, message, value, limit },
      ];
    }
  }
}

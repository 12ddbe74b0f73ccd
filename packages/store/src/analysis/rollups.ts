import { type Diagnosis, FAIL_MODES, type Finding, type ModelUse } from "@spanreel/trace";
import type { Transaction } from "../database.ts";
import { releaseIdsOf } from "../releases/release.ts";
import { toKey } from "../text.ts";
import type { Analysis } from "./analysis.ts";
import type { Occurrence } from "./occurrences.ts";

/**
 * `tool`: calls, and those that failed. `guard`: rejections by rule. `heal`: attempts by error class, and those
 * that failed. `incident`, `outcome` and `release`: runs. `latency`: runs by the bucket of their duration. `rule` and
 * `shadow`: findings by kind, and those that a person marked as wrong.
 */
export type CountKind =
  "tool" | "guard" | "heal" | "incident" | "latency" | "outcome" | "release" | "rule" | "shadow";

export const RUN_COLUMNS = [
  ...["runs", "flagged", "errors", ...FAIL_MODES, "model_calls", "tokens"],
  ...["priced_runs", "cost_usd", "wasted_cost_usd", "timed_runs", "duration_ms"],
];
const WASTED = RUN_COLUMNS.indexOf("wasted_cost_usd");
const COUNT_COLUMNS = ["total", "bad", "wasted_cost_usd"];

/** What one run adds to the rollups. Summaries hold it, so it can be added to but never changed. */
export interface Share {
  hour: string;
  agent: string;
  model: string;
  /** In the order of `RUN_COLUMNS`. */
  run: number[];
  counts: [kind: CountKind, name: string, total: number, bad: number, wastedCostUsd: number][];
  /** For a run that called several models: its `run` as a filter on each sees it, with that model's calls and cost. */
  parts?: { model: string; run: number[] }[];
}

/** Each bucket's durations are at most a quarter above the one before. */
export const LATENCY_BASE = 1.25;
const MAX_NAMES = 200;
const MAX_PARTS = 20;

/** The analysis has lost its false alarms, which `found` still holds. The time is in ISO 8601. */
export function shareOf(
  { run, summary, failedCalls, promptId }: Analysis,
  time: string,
  occurrences: Occurrence[],
  found: Diagnosis,
  isFalseAlarm: (finding: Finding) => boolean,
): Share {
  const counts = new Map<string, Share["counts"][number]>();
  function count(kind: CountKind, name: string, bad = false, wasted = 0): void {
    const key = `${kind} ${name}`;
    const [, , total = 0, badBefore = 0, wastedBefore = 0] = counts.get(key) ?? [];
    if (total > 0 || counts.size < MAX_NAMES)
      counts.set(key, [kind, toKey(name), total + 1, badBefore + Number(bad), wastedBefore + wasted]);
  }
  const { durationMs, costUsd, modes } = summary;
  if (durationMs !== null)
    count("latency", String(Math.ceil(Math.log(Math.max(durationMs, 1)) / Math.log(LATENCY_BASE))));
  for (const { incidentId, wastedCostUsd } of occurrences)
    count("incident", incidentId, false, wastedCostUsd);
  for (const id of releaseIdsOf(run, promptId)) count("release", id);
  if (summary.outcome) count("outcome", summary.outcome);
  const countFindings = (kind: CountKind, findings: Finding[] = []): void => {
    for (const finding of findings) if (!finding.recovered) count(kind, finding.kind, isFalseAlarm(finding));
  };
  countFindings("rule", found.findings);
  countFindings("shadow", found.shadowFindings);
  for (const step of run.steps) {
    if (step.type === "tool" && step.caller === "model") count("tool", step.name, failedCalls.has(step));
    if (step.type === "guard" && step.action !== "record") count("guard", step.rule);
    if (step.type === "heal") count("heal", step.errorClass, step.outcome === "failed");
  }

  // Two findings may rest on the same model calls.
  const wasted = Math.min(
    costUsd ?? Infinity,
    summary.findings.reduce((sum, finding) => sum + (finding.wastedCostUsd ?? 0), 0),
  );
  const figuresOf = (used: Omit<ModelUse, "model">): number[] =>
    [
      ...[1, modes.length > 0, run.status === "error", ...FAIL_MODES.map((mode) => modes.includes(mode))],
      ...[used.modelCalls, (used.inputTokens ?? 0) + (used.outputTokens ?? 0)],
      // Waste is known only for the whole run, so a model's is in proportion to its cost.
      ...[used.costUsd !== null, used.costUsd, costUsd ? (wasted * (used.costUsd ?? 0)) / costUsd : wasted],
      ...[durationMs !== null, durationMs],
    ].map(Number);
  return {
    hour: time.replace(/:.*/, ":00:00.000Z"),
    agent: toKey(run.agent ?? ""),
    model: toKey(run.model ?? ""),
    run: figuresOf(summary),
    counts: [...counts.values()],
    parts: summary.byModel
      ?.slice(0, MAX_PARTS)
      .map((used) => ({ model: toKey(used.model), run: figuresOf(used) })),
  };
}

/**
 * A run is counted once in the rows that are no part, and once for each model that it called. With one model the same
 * row does for both.
 */
function rowsOf({ model, run, parts }: Share): { model: string; is_part: boolean; run: number[] }[] {
  if (!parts) return [{ model, is_part: false, run }];
  return [{ model: "", is_part: false, run }, ...parts.map((part) => ({ ...part, is_part: true }))];
}

/** Takes back the old shares and adds the new. Postgres does the sums, in exact decimals and in key order. */
export async function swapShares(
  sql: Transaction,
  project: string,
  old: (Share | null)[],
  fresh: (Share | null)[],
): Promise<void> {
  const signed = [
    ...old.map((share) => ({ share, sign: -1 })),
    ...fresh.map((share) => ({ share, sign: 1 })),
  ];
  const runs: Changes = new Map();
  const counts: Changes = new Map();
  for (const { share, sign } of signed) {
    if (!share) continue;
    const { hour, agent } = share;
    for (const { model, is_part, run } of rowsOf(share)) {
      tally(runs, { hour, agent, model, is_part, amounts: run }, sign);
      const portion = share.run[WASTED] ? (run[WASTED] ?? 0) / share.run[WASTED] : 1;
      for (const [kind, name, total, bad, wasted] of share.counts)
        tally(
          counts,
          { kind, hour, agent, model, is_part, name, amounts: [total, bad, wasted * portion] },
          sign,
        );
    }
  }
  await add(sql, project, "run_rollups", "hour, agent, model, is_part", RUN_COLUMNS, runs);
  await add(sql, project, "count_rollups", "kind, hour, agent, model, name, is_part", COUNT_COLUMNS, counts);
}

interface Change extends Pick<Share, "hour" | "agent" | "model"> {
  is_part: boolean;
  kind?: string;
  name?: string;
  amounts: number[];
}

/** How many times each change is to be made, by its JSON. The runs of a batch make many of the very same. */
type Changes = Map<string, number>;

function tally(changes: Changes, change: Change, times: number): void {
  const json = JSON.stringify(change);
  changes.set(json, (changes.get(json) ?? 0) + times);
}

/** The table, keys and columns are this file's own constants. All else is a parameter. */
async function add(
  sql: Transaction,
  project: string,
  table: string,
  keys: string,
  columns: string[],
  changes: Changes,
): Promise<void> {
  if (changes.size === 0) return;
  // A trace can claim any cost, and the columns hold only so much.
  const sums = columns.map(
    (_, at) => `coalesce(sum(times * round(least(coalesce(amounts[${at + 1}], 0), 1e18), 9)), 0)`,
  );
  await sql.unsafe(
    `insert into ${table} (project, ${keys}, ${columns.join(", ")})
    select $1, ${keys}, ${sums.join(", ")} from rows from (
      json_to_recordset($2::text::json)
        as (kind text, hour timestamptz, agent text, model text, is_part boolean, name text, amounts numeric[]),
      unnest($3::int[])) as changes (kind, hour, agent, model, is_part, name, amounts, times)
    group by ${keys} order by ${keys}
    on conflict (project, ${keys}) do update set ${columns.map((column) => `${column} = ${table}.${column} + excluded.${column}`).join(", ")}`,
    [project, `[${[...changes.keys()]}]`, [...changes.values()]],
  );
}

import { stringifyJson } from "@spanreel/trace";
import type { Transaction } from "../database.ts";
import { SILENCE_SECONDS } from "../spans/load.ts";
import type { Analysis, Claimed } from "./analysis.ts";
import { saveOccurrences } from "./incidents.ts";
import { labelsOf, searchTextOf } from "./index-terms.ts";
import { falseAlarmsOf, occurrencesOf, withoutFalseAlarms } from "./occurrences.ts";
import { type Share, shareOf, swapShares } from "./rollups.ts";

export interface Analysed {
  trace: Claimed;
  /** Null if its spans were deleted after it was claimed. */
  analysis: Analysis | null;
}

/** Writes the summaries, and swaps each trace's old share of the rollups and incidents for its new one. */
export async function saveAnalyses(sql: Transaction, project: string, all: Analysed[]): Promise<void> {
  const prepared = all.flatMap(({ trace, analysis }) => (analysis ? [prepare(trace, analysis)] : []));
  const present = await settle(sql, project, all);
  const rows = prepared.filter(({ trace }) => present.has(trace.id));
  const ids = rows.map(({ trace }) => trace.id);
  if (ids.length === 0) return;

  const old = await sql<
    { share: string }[]
  >`select share from summaries where project = ${project} and trace_id = any(${ids}::text[])`;
  await sql`
    insert into summaries (project, trace_id, replay_id, time, duration_ms, cost_usd, tokens, tool_calls, labels, search, summary, share, detectors_version)
    select ${project}, * from json_to_recordset(${JSON.stringify(rows.map(({ row }) => row))}::text::json) as given (
      trace_id text, replay_id text, time timestamptz, duration_ms float8, cost_usd float8, tokens float8, tool_calls int,
      labels text[], search text, summary text, share text, detectors_version int)
    on conflict (project, trace_id) do update set
      time = excluded.time, duration_ms = excluded.duration_ms, cost_usd = excluded.cost_usd, tokens = excluded.tokens,
      tool_calls = excluded.tool_calls, labels = excluded.labels, search = excluded.search, summary = excluded.summary,
      share = excluded.share, detectors_version = excluded.detectors_version, updated_at = now()`;

  const toJudge = rows.filter(({ wantsJudge }) => wantsJudge).map(({ trace }) => trace.id);
  if (toJudge.length > 0) {
    await sql`insert into judgements (project, trace_id, due_at) select ${project}, unnest(${toJudge}::text[]), now() on conflict do nothing`;
  }
  await saveOccurrences(
    sql,
    project,
    ids,
    rows.flatMap(({ occurrences }) => occurrences),
  );
  await swapShares(
    sql,
    project,
    old.map(({ share }) => JSON.parse(share)),
    rows.map(({ share }) => share),
  );
}

interface Prepared {
  trace: Claimed;
  wantsJudge: boolean;
  occurrences: ReturnType<typeof occurrencesOf>;
  share: Share | null;
  row: object;
}

function prepare(trace: Claimed, found: Analysis): Prepared {
  const isFalseAlarm = falseAlarmsOf(trace);
  const analysis = withoutFalseAlarms(found, isFalseAlarm);
  const { run, wantsJudge } = analysis;
  // A false alarm stays in the summary, where its mark can be taken back.
  const summary = { ...found.summary, modes: analysis.summary.modes };
  const time = run.startedAt === null ? trace.firstSeenAt : new Date(run.startedAt);
  const isProduction = trace.replayId === null;
  const occurrences = isProduction ? occurrencesOf(trace, analysis, time) : [];
  const share = isProduction ? shareOf(analysis, time, occurrences, found.summary, isFalseAlarm) : null;
  const row = {
    trace_id: trace.id,
    replay_id: trace.replayId,
    time,
    duration_ms: summary.durationMs,
    cost_usd: summary.costUsd,
    tokens: run.usage && run.usage.inputTokens + run.usage.outputTokens,
    tool_calls: summary.toolCalls,
    labels: labelsOf(trace, analysis, occurrences),
    search: searchTextOf(analysis),
    summary: stringifyJson(summary),
    share: JSON.stringify(share),
    detectors_version: analysis.detectorsVersion,
  };
  return { trace, wantsJudge: wantsJudge && isProduction, occurrences, share, row };
}

/** Clears the marks of the traces that have not changed meanwhile, and gives the ids of those that still exist. */
async function settle(sql: Transaction, project: string, all: Analysed[]): Promise<Set<string>> {
  const seen = all.map(({ trace: { id, revision, bytes }, analysis }) => ({
    id,
    revision,
    bytes,
    running: analysis?.run.status === "running",
  }));
  const settled = await sql<{ id: string }[]>`
    with locked as materialized (
      select id from traces where project = ${project} and id = any(${seen.map(({ id }) => id)}::text[]) order by id for update)
    update traces set
      due_at = case
        when (traces.revision, traces.bytes) = (seen.revision, seen.bytes) then null
        else now() + make_interval(secs => least(span_count / 1000.0, 10)) end,
      abandon_at = case when seen.running then last_seen_at + make_interval(secs => ${SILENCE_SECONDS}) end
    from locked, json_to_recordset(${JSON.stringify(seen)}::text::json) as seen (id text, revision int, bytes bigint, running boolean)
    where project = ${project} and traces.id = locked.id and traces.id = seen.id
    returning traces.id`;
  return new Set(settled.map(({ id }) => id));
}

import { queueRubrics } from "../checks/rubric-verdicts.ts";
import { type Pool, type Transaction, transact } from "../database.ts";
import { lockTraces } from "../locks.ts";
import { saveOccurrences } from "./incidents.ts";
import { endLease, type Lease } from "./leases.ts";
import { type Prepared, unlisted } from "./prepare.ts";
import { markAllDue } from "./queue.ts";
import { swapShares } from "./rollups.ts";
import { matchStrays } from "./strays.ts";

/** A trace that grew while it was analysed waits this long for each span that it has, up to a limit. */
const DEBOUNCE = { msPerSpan: 1, mostMs: 10_000 };

/** Saves the analyses of the traces that the lease still holds, in one transaction. */
export function saveAnalyses(pool: Pool, lease: Lease, prepared: Prepared[]): Promise<void> {
  const { project } = lease;
  return transact(pool, async (sql) => {
    const ids = await endLease(sql, lease);
    const held = prepared.filter(({ trace }) => ids.has(trace.id));
    const strays = await matchStrays(
      sql,
      project,
      held.map(({ calls }) => calls),
    );
    await lockTraces(sql, project, [...ids, ...strays.outdated]);
    if (strays.outdated.length > 0) await markAllDue(sql, project, strays.outdated);
    const present = await settle(sql, project, held);
    const rows = held.filter(({ trace }) => present.has(trace.id) && trace.spanCount > 0);
    await write(
      sql,
      project,
      rows.map((row) => (strays.hidden.has(row.trace.id) ? unlisted(row) : row)),
    );
  });
}

/** Writes the summaries, and swaps each trace's old share of the rollups and incidents for its new one. */
async function write(sql: Transaction, project: string, rows: Prepared[]): Promise<void> {
  const ids = rows.map(({ trace }) => trace.id);
  if (ids.length === 0) return;

  const old = await sql<
    { share: string }[]
  >`select share from summaries where project = ${project} and trace_id = any(${ids}::text[])`;
  // The columns of JSON travel as lines, which spares escaping them a second time.
  await sql`
    insert into summaries (project, trace_id, replay_id, time, duration_ms, cost_usd, tokens, tool_calls, labels, search, detectors_version,
      conversation, user_id, scores, summary, share)
    select ${project}, * from rows from (
      json_to_recordset(${`[${rows.map(({ row }) => row)}]`}::text::json) as (
        trace_id text, replay_id text, time timestamptz, duration_ms float8, cost_usd float8, tokens float8, tool_calls int,
        labels text[], search text, detectors_version int, conversation text, user_id text, scores jsonb),
      string_to_table(${rows.map(({ summary }) => summary).join("\n")}, chr(10)),
      string_to_table(${rows.map(({ share }) => JSON.stringify(share)).join("\n")}, chr(10))) as given
    on conflict (project, trace_id) do update set
      replay_id = excluded.replay_id, time = excluded.time, duration_ms = excluded.duration_ms, cost_usd = excluded.cost_usd, tokens = excluded.tokens,
      tool_calls = excluded.tool_calls, labels = excluded.labels, search = excluded.search, summary = excluded.summary,
      share = excluded.share, detectors_version = excluded.detectors_version, updated_at = excluded.updated_at,
      conversation = excluded.conversation, user_id = excluded.user_id, scores = excluded.scores`;

  const toJudge = rows.filter(({ wantsJudge }) => wantsJudge).map(({ trace }) => trace.id);
  if (toJudge.length > 0) {
    await sql`insert into judgements (project, trace_id, due_at) select ${project}, unnest(${toJudge}::text[]), now() on conflict do nothing`;
  }
  await queueRubrics(
    sql,
    project,
    rows.flatMap(({ rubrics }) => rubrics),
  );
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

/** Clears the marks of the traces that have not changed meanwhile, and gives the ids of those that still exist. */
async function settle(sql: Transaction, project: string, all: Prepared[]): Promise<Set<string>> {
  const ids = all.map(({ trace }) => trace.id);
  const seen = all.map(({ trace: { id, revision, spanCount }, abandonAt, setAside }) => ({
    id,
    revision,
    abandonAt,
    setAside,
    waitMs: Math.min(spanCount * DEBOUNCE.msPerSpan, DEBOUNCE.mostMs),
  }));
  const settled = await sql<{ id: string }[]>`
    update traces set abandon_at = "abandonAt", set_aside = "setAside",
      due_at = case when traces.revision <> seen.revision then "againAt" end
    from (select *, now() + "waitMs" * interval '1 ms' as "againAt" from json_to_recordset(${JSON.stringify(seen)}::text::json)
      as given (id text, revision int, "abandonAt" timestamptz, "setAside" text, "waitMs" int)) as seen
    where project = ${project} and traces.id = any(${ids}::text[]) and traces.id = seen.id
    returning traces.id`;
  return new Set(settled.map(({ id }) => id));
}

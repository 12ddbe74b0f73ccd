import type postgres from "postgres";
import type { Server } from "../e2e/testing/product.ts";
import { swapShares } from "../packages/store/src/analysis/rollups.ts";
import { analysed, makeLoad, SPANS_A_LOAD, sendAll } from "./load.ts";

const SENT_LOADS = 5;
/** So that a later version of the detectors does not spend half an hour on a database that was kept. */
const NEVER_OUTDATED = 2 ** 30;
export const COPY_SPANS = SENT_LOADS * SPANS_A_LOAD;

/**
 * Brings a database up to a size. Half a million spans are sent, and the rest are copies of their rows under other
 * ids, which is much quicker. The nth copy's traces have the revision -n.
 */
export async function fill(server: Server, sql: postgres.Sql, generator: string | undefined, spans: number) {
  const stored = async () => (await server.settled()).spans;
  for (let seed = Math.floor((await stored()) / SPANS_A_LOAD); seed < SENT_LOADS; seed++) {
    await sendAll(server, await makeLoad(generator, seed + 1));
    await analysed(server);
  }
  if ((await stored()) >= spans) return;
  while ((await stored()) < spans) await sql.begin(copy);
  await sql`vacuum analyze`;
  await sql`checkpoint`;
}

async function copy(sql: postgres.TransactionSql) {
  const [{ revision }] = await sql`select least(min(revision), 0) - 1 as revision from traces`;
  await sql`
    create temporary table copied on commit drop as
    select project, id as trace_id, md5(id || ${String(Math.random())}) as new_id
    from traces where revision >= 0 order by first_seen_at limit ${COPY_SPANS / 20}`;
  await sql`analyze copied`;
  await sql`
    insert into traces (project, id, span_count, bytes, revision)
    select traces.project, new_id, span_count, bytes, ${revision} from copied join traces on id = trace_id`;
  // Trace by trace, so that a trace's rows lie together, as they do when they are sent.
  for (const [table, columns, values = columns] of [
    ["bundles", "body"],
    ["spans", "id, body"],
    ["contents", "hash, body"],
    ["findings", "id, incident_id, time, message, detectors_version, settles_at"],
    [
      "summaries",
      "search, summary, time, duration_ms, cost_usd, tokens, tool_calls, labels, conversation, user_id, scores, share, detectors_version",
      `replace(search, trace_id, new_id), replace(summary, trace_id, new_id), time, duration_ms, cost_usd, tokens,
        tool_calls, labels, conversation, user_id, scores, share, ${NEVER_OUTDATED}`,
    ],
  ])
    await sql.unsafe(`
      insert into ${table} (project, trace_id, ${columns})
      select project, new_id, own.* from copied, lateral (
        select ${values} from ${table} where project = copied.project and trace_id = copied.trace_id offset 0) as own`);
  const shares = await sql`select share from copied join summaries using (project, trace_id)`;
  await swapShares(
    sql,
    "default",
    [],
    shares.map(({ share }) => JSON.parse(share)),
  );
}

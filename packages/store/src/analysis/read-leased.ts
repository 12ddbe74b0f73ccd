import type { Database } from "../database.ts";
import { scoreRulesOf } from "../scores/condition.ts";
import { scoreJson } from "../scores/run-scores.ts";
import { isSilent } from "../spans/load.ts";
import { readTraces } from "../spans/read-rows.ts";
import type { Claimed, Due } from "./analysis.ts";
import type { Lease } from "./leases.ts";

/** All that the analysis of some traces reads. The spans of one that has been given up on stay unread. */
export async function readLeased({ sql }: Database, { project, ids, givenUp }: Lease): Promise<Claimed[]> {
  const own = sql`project = traces.project and trace_id = traces.id`;
  // The state comes first, so that a span which arrives in between leaves the trace marked.
  const states = await sql<Due[]>`
    select project, id, replay_id as "replayId", revision, span_count as "spanCount", bytes::float8,
      first_seen_at as "firstSeenAt", last_seen_at as "lastSeenAt", ${isSilent(sql)} as silent,
      (select json_object_agg(name, ${scoreJson(sql)}) from scores where ${own}) as scores,
      (select json_object_agg(rubric_id, json_build_object('verdict', verdict, 'reason', reason))
        from rubric_verdicts where ${own} and verdict is not null) as "rubricVerdicts",
      (select json_agg(json_build_object('subject', subject, 'verdict', verdict, 'reason', reason, 'at', created_at))
        from marks where ${own}) as marks,
      (select diagnosis from judgements where ${own}) as judgement
    from traces where project = ${project} and id = any(${ids}::text[])`;
  const stored = await readTraces({ sql }, project, givenUp ? [] : ids, { withoutBlobs: true });
  const scoreRules = await scoreRulesOf({ sql }, project);
  return states.map((state) => ({ scoreRules, stored: () => stored(state.id), ...state }));
}

import type { Database, Fragment } from "../database.ts";
import { toKey } from "../text.ts";

export interface RollupFilter {
  from?: Date;
  to?: Date;
  agent?: string;
  model?: string;
}

/**
 * The condition on either table of rollups. An hour counts if any of it is in the range. With a model, a run counts if
 * it called that model at all, as in the list of traces.
 */
export function whereRollups(sql: Database["sql"], project: string, filter: RollupFilter): Fragment {
  return sql`${whereRollupsAndParts(sql, project, filter)} ${filter.model === undefined ? sql`and not is_part` : sql``}`;
}

/** Also takes each model's part of the runs that called several, so it is for naming models and not for counting. */
export function whereRollupsAndParts(
  sql: Database["sql"],
  project: string,
  { from, to, agent, model }: RollupFilter,
): Fragment {
  return sql`project = ${project}
    ${from ? sql`and hour > ${from}::timestamptz - interval '1 hour'` : sql``}
    ${to ? sql`and hour < ${to}` : sql``}
    ${agent === undefined ? sql`` : sql`and agent = ${toKey(agent)}`}
    ${model === undefined ? sql`` : sql`and model = ${toKey(model)}`}`;
}

import type { Database, Fragment } from "../database.ts";
import { toKey } from "../text.ts";

export interface RollupFilter {
  from?: Date;
  to?: Date;
  agent?: string;
  model?: string;
}

/** The condition on either table of rollups. An hour counts if any of it is in the range. */
export function whereRollups(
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

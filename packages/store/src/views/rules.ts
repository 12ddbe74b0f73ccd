import type { Database } from "../database.ts";
import { type RollupFilter, whereRollups } from "./rollup-filter.ts";

export interface RuleTally {
  kind: string;
  /** These findings were made in shadow, and flagged nothing. */
  inShadow: boolean;
  findings: number;
  markedWrong: number;
}

const MOST_RULES = 500;

/** For each kind of finding, how many there were and how many of them people marked as wrong. */
export function tallyRules({ sql }: Database, project: string, filter: RollupFilter): Promise<RuleTally[]> {
  return sql<RuleTally[]>`
    select name as kind, rollups.kind = 'shadow' as "inShadow", sum(total)::int as findings, sum(bad)::int as "markedWrong"
    from count_rollups as rollups
    where ${whereRollups(sql, project, filter)} and rollups.kind in ('rule', 'shadow') and total > 0
    group by name, rollups.kind order by findings desc, name limit ${MOST_RULES}`;
}

import { groupBy } from "@spanreel/trace";
import type { Database } from "../database.ts";
import { type TraceFilters, whereTraces } from "../summaries/filters.ts";
import { label } from "../summaries/labels.ts";
import { type ListedRow, listedColumns, toListed } from "../summaries/read.ts";
import { latestRuns } from "./latest-runs.ts";
import { type ScoreTally, tallyScores } from "./scores.ts";

const COLUMNS = { conversation: "conversation", user: "user_id" };
export type Grouping = keyof typeof COLUMNS;

export const GROUP_SORTS = ["lastSeen", "runs", "costUsd", "flagged"] as const;
export type GroupSort = (typeof GROUP_SORTS)[number];

/** A conversation, or a user, with the figures of its runs within the filter. */
export interface RunGroup {
  id: string;
  runs: number;
  flagged: number;
  /** Of the runs that have a price. Null if none has. */
  costUsd: number | null;
  unpriced: number;
  lastSeen: Date;
  conversations: number;
  /** Of its first run. */
  task: string | null;
  agent: string | null;
  userId: string | null;
  scores: ScoreTally[];
}

export interface GroupQuery {
  filters?: TraceFilters;
  sort?: GroupSort;
  limit?: number;
  offset?: number;
}

export interface GroupPage {
  groups: RunGroup[];
  hasMore: boolean;
  /** Runs that started before this time were too many to count. */
  cutAt: Date | null;
}

type Totals = Pick<RunGroup, "id" | GroupSort | "unpriced">;

export async function listRunGroups(
  database: Database,
  project: string,
  grouping: Grouping,
  { filters = {}, sort = "lastSeen", limit = 50, offset = 0 }: GroupQuery = {},
): Promise<GroupPage> {
  const { sql } = database;
  const key = sql`${sql(COLUMNS[grouping])}`;
  const { where, cutAt } = await latestRuns(
    database,
    sql`${whereTraces(sql, project, filters)} and ${key} is not null`,
  );
  const totals = await sql<Totals[]>`
    select ${key} as id, count(*)::int as runs, count(*) filter (where ${label("flagged", true)} = any(labels))::int as flagged,
      sum(cost_usd) as "costUsd", (count(*) - count(cost_usd))::int as unpriced, max(time) as "lastSeen"
    from summaries where ${where} group by 1 order by ${sql(sort)} desc nulls last, "lastSeen" desc, 1
    limit ${limit + 1} offset ${offset}`;

  const page = totals.slice(0, limit);
  const theirs = sql`${where} and labels && ${page.map(({ id }) => label(grouping, id))}::text[]`;
  const [starts, tallies] = await Promise.all([
    sql<{ id: string; conversations: number; first: string }[]>`
      select ${key} as id, count(distinct conversation)::int as conversations,
        right(min(lpad(floor(extract(epoch from time) * 1000)::text, 16, '0') collate "C" || trace_id), 32) as first
      from summaries where ${theirs} group by 1`,
    tallyScores<string>(database, theirs, key),
  ]);
  const firstRuns = await sql<(ListedRow & { id: string })[]>`
    select ${key} as id, ${listedColumns(sql)} from summaries
    where project = ${project} and trace_id = any(${starts.map(({ first }) => first)}::text[])`;

  const scores = groupBy(tallies, (tally) => tally.key);
  const groups = page.map((group): RunGroup => {
    const first = firstRuns.find(({ id }) => id === group.id);
    const { task = null, agent = null, userId = null } = first ? toListed(first).summary : {};
    return {
      ...group,
      conversations: starts.find(({ id }) => id === group.id)?.conversations ?? 0,
      task,
      agent,
      userId,
      scores: (scores.get(group.id) ?? []).map(({ key: _, ...tally }) => tally),
    };
  });
  return { groups, hasMore: totals.length > limit, cutAt };
}

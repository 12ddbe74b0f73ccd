import { FAIL_MODES, groupBy } from "@spanreel/trace";
import { listChecks } from "../checks/checks.ts";
import type { Database } from "../database.ts";
import { conditionOf, meets, type ScoreRule, scoreRulesOf } from "../scores/condition.ts";
import type { ScoreValues } from "../scores/score.ts";
import { label } from "../summaries/labels.ts";
import { type Release, releaseIdsIn, whereRelease } from "./list.ts";
import type { ReleaseId } from "./release.ts";

/** Of each release, the latest runs are compared, so that the cost does not grow with the project. */
export const MOST_COMPARED = 3000;
const LOOKED_AT_FOR_MAKEUP = 200;
const MOST_SCORE_MEASURES = 20;

/** The shares of runs that are always compared, each with the label and the filter that pick those runs. */
const SHARES: { name: string; label: string; query: Record<string, string> }[] = [
  { name: "flagged", label: label("flagged", true), query: { mode: "any" } },
  ...FAIL_MODES.map((mode) => ({ name: mode, label: label("mode", mode), query: { mode } })),
  { name: "error", label: label("status", "error"), query: { status: "error" } },
  ...["unfinished", "gave-up"].map((outcome) => ({
    name: outcome,
    label: label("outcome", outcome),
    query: { outcome },
  })),
];

interface Row {
  /** Milliseconds since 1970. */
  at: number;
  conversation: string | null;
  cost: number | null;
  duration: number | null;
  scores: ScoreValues | null;
  /** A `1` or a `0` for each of `SHARES`. */
  has: string;
}

interface Definition {
  group: "failure" | "score" | "resource";
  name: string;
  unit: "share" | "number" | "usd" | "ms";
  /** More of it is worse. Of a score that no rule calls bad, that is not known. */
  isBad: boolean;
  /** What the list of runs needs to show those behind it. */
  query: Record<string, string>;
}

/** One thing that is compared. Each side's values are grouped by conversation, since its turns go alike. */
export interface Measure extends Definition {
  sides: [number[][], number[][]];
}

type Measuring = Definition & { of(row: Row): number | boolean | null | undefined };

export interface Side {
  release: Release;
  runs: number;
  /** When the earliest of the compared runs started, if there were earlier ones still. */
  from: Date | null;
  isDemo: boolean;
  /** The version, model and prompt that most of its latest runs have, and the latest run that has each. */
  makeup: { id: ReleaseId; traceId: string }[];
}

export interface Measured {
  sides: [Side, Side];
  measures: Measure[];
  /** The team's checks that some of these runs were never held to. */
  unevenChecks: string[];
}

/** Reads the ended runs of two releases of an agent. */
export async function measureReleases(
  database: Database,
  project: string,
  a: Release,
  b: Release,
): Promise<Measured> {
  const [[sideA, rowsA], [sideB, rowsB], rules, checks] = await Promise.all([
    readSide(database, project, a),
    readSide(database, project, b),
    scoreRulesOf(database, project),
    listChecks<{ agent?: string }>(database, project),
  ]);
  const all = [...rowsA, ...rowsB];
  const [groupsA, groupsB] = [byConversation(rowsA), byConversation(rowsB)];
  const measures = measuringsFor(all, rules).map(
    ({ of, ...definition }): Measure => ({
      ...definition,
      sides: [valuesIn(groupsA, of), valuesIn(groupsB, of)],
    }),
  );
  const earliest = Math.min(...all.map(({ at }) => at));
  const uneven = checks.filter(
    ({ since, paused, definition }) =>
      (definition.agent ?? a.agent) === a.agent && (paused || Number(since) > earliest),
  );
  return { sides: [sideA, sideB], measures, unevenChecks: uneven.map(({ name }) => name) };
}

async function readSide({ sql }: Database, project: string, release: Release): Promise<[Side, Row[]]> {
  const latest = sql`summaries where ${whereRelease(sql, project, release)}
    and ${label("status", "running")} <> all(labels) order by time desc`;
  const has = SHARES.reduce(
    (before, share) => sql`${before} || (${share.label} = any(labels))::int::text`,
    sql`''`,
  );
  const [rows, labelled] = await Promise.all([
    sql<Row[]>`
      select round(date_part('epoch', time) * 1000) as at, conversation, cost_usd as cost, duration_ms as duration, scores, ${has} as has
      from ${latest} limit ${MOST_COMPARED}`,
    sql<{ traceId: string; labels: string[] }[]>`
      select trace_id as "traceId", labels from ${latest} limit ${LOOKED_AT_FOR_MAKEUP}`,
  ]);
  const seen = labelled.flatMap(({ traceId, labels }) => releaseIdsIn(labels).map((id) => ({ id, traceId })));
  const makeup = [...groupBy(seen, ({ id }) => id).values()]
    .filter((runs) => runs.length > labelled.length / 2)
    .flatMap((runs) => runs.slice(0, 1));
  const from = rows.length === MOST_COMPARED ? new Date(rows.at(-1)?.at ?? 0) : null;
  const isDemo = labelled.some(({ labels }) => labels.includes(label("demo", true)));
  return [{ release, runs: rows.length, from, isDemo, makeup }, rows];
}

function byConversation(rows: Row[]): Row[][] {
  return [...groupBy(rows, (row) => row.conversation ?? row).values()];
}

function valuesIn(groups: Row[][], of: Measuring["of"]): number[][] {
  return groups
    .map((rows) =>
      rows
        .map(of)
        .filter((value) => value !== null && value !== undefined)
        .map(Number),
    )
    .filter((values) => values.length > 0);
}

function measuringsFor(rows: Row[], rules: ScoreRule[]): Measuring[] {
  const resource = { group: "resource", isBad: true } as const;
  return [
    ...SHARES.map(
      ({ name, query }, at): Measuring => ({
        group: "failure",
        name,
        unit: "share",
        isBad: true,
        query,
        of: ({ has }): boolean => has[at] === "1",
      }),
    ),
    ...scoreMeasurings(rows, rules).slice(0, MOST_SCORE_MEASURES),
    { ...resource, name: "cost", unit: "usd", query: { sort: "cost" }, of: ({ cost }) => cost },
    {
      ...resource,
      name: "duration",
      unit: "ms",
      query: { sort: "duration" },
      of: ({ duration }) => duration,
    },
  ];
}

/** The share of each rule's bad runs, then the mean of each number and the share of each category. */
function scoreMeasurings(rows: Row[], rules: ScoreRule[]): Measuring[] {
  const given = groupBy(
    rows.flatMap(({ scores }) => Object.entries(scores ?? {})),
    ([name]) => name,
  );
  const shareOf = (when: string, isBad: boolean): Measuring => {
    const condition = conditionOf(when);
    const of = ({ scores }: Row): boolean | undefined => meets(condition, scores);
    return { group: "score", name: when, unit: "share", isBad, query: { score: when }, of };
  };
  const bad = [...new Set(rules.map(({ when }) => when))].filter((when) => given.has(conditionOf(when).name));
  const others = [...given].flatMap(([name, entries]): Measuring | Measuring[] => {
    const values = [...new Set(entries.map(([, value]) => value))];
    const categories = values.filter((value) => typeof value === "string").map((value) => `${name}=${value}`);
    if (categories.length > 0)
      return categories
        .filter((when) => !bad.includes(when))
        .sort()
        .map((when) => shareOf(when, false));
    if (values.every((value) => value === 0 || value === 1))
      return bad.some((when) => conditionOf(when).name === name) ? [] : shareOf(`${name}=true`, false);
    const of = ({ scores }: Row): number | null =>
      scores && Object.hasOwn(scores, name) ? Number(scores[name]) : null;
    return { group: "score", name, unit: "number", isBad: false, query: { score: name }, of };
  });
  return [...bad.map((when) => shareOf(when, true)), ...others];
}

import { FAIL_MODES, OUTCOMES, RUN_STATUSES } from "@spanreel/trace";
import { z } from "zod";
import type { Database, Fragment } from "../database.ts";
import { conditionOf, conditionSchema, whereScore } from "../scores/condition.ts";
import { storable } from "../text.ts";
import { label, searchable } from "./labels.ts";
import { RANGE_HOURS, type Range, startOfRange } from "./ranges.ts";

const ISO_TIME = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: "expected a date, or a time with its zone, such as 2026-03-01T09:30:00Z",
});

/** In a URL that nobody encoded, the `+` of a zone arrives as a space. */
export const timeSchema = z
  .string()
  .transform((text) => text.replace(/ (?=\d\d:\d\d$)/, "+"))
  .pipe(ISO_TIME)
  .transform((text) => new Date(text));

const pair = z.string().includes("=", { error: "expected key=value" });

export const traceFiltersSchema = z
  .object({
    q: z
      .string()
      .max(1000)
      .describe("Part of a user's turn, the answer, a tool's name, its arguments or an error"),
    deep: z
      .stringbool()
      .describe("With q: read the runs themselves, the newest first, to search replies and results too"),
    mode: z.enum([...FAIL_MODES, "any", "none"]),
    kind: z.string().describe("A kind of finding"),
    shadow: z.string().describe("A kind that a rule in shadow found"),
    status: z.enum(RUN_STATUSES),
    outcome: z.enum(OUTCOMES),
    agent: z.string(),
    version: z.string().describe("The agent's version"),
    model: z.string(),
    release: z.string().describe("A release's id, such as version:1.4 or prompt:8c1f03ab"),
    score: conditionSchema.describe("A score's name, or a condition such as rating<3 or thumbs=false"),
    tool: z.string(),
    guard: z.string().describe("The rule of a guard that rejected a call"),
    heal: z.string().describe("The class of an error that the healer took on"),
    user: z.string(),
    conversation: z.string(),
    metadata: z.union([pair, z.array(pair)], { error: "expected key=value" }),
    incident: z.string(),
    replay: z.string().describe("A replay's id, for its traces in place of production's"),
    demo: z.stringbool(),
    mark: z
      .enum(["right", "wrong", "none", "any"])
      .describe("A person's verdict on the run. `any` also takes runs with a marked finding"),
    range: z.enum(Object.keys(RANGE_HOURS) as Range[]).describe("The time up to now"),
    from: timeSchema,
    to: timeSchema.describe("Not included"),
  })
  .partial();

export type TraceFilters = z.output<typeof traceFiltersSchema>;

/** The condition on `summaries` that the filters stand for. */
export function whereTraces(sql: Database["sql"], project: string, filters: TraceFilters): Fragment {
  const { q, replay, mark, range, from, to } = filters;
  const since = range && startOfRange(range);
  const labels = labelsFor(filters);
  return sql`
    project = ${project}
    and ${replay ? sql`replay_id = ${storable(replay)}` : sql`replay_id is null`}
    ${labels.length > 0 ? sql`and labels @> ${labels}::text[]` : sql``}
    ${q?.trim() ? sql`and ${contains(sql, q.trim())}` : sql``}
    ${mark ? sql`and ${isMarked(sql, project, mark)}` : sql``}
    ${since ? sql`and time >= ${since}` : sql``}
    ${filters.score ? sql`and ${whereScore(sql, conditionOf(filters.score))}` : sql``}
    ${from ? sql`and time >= ${from}` : sql``}
    ${to ? sql`and time < ${to}` : sql``}`;
}

/** Reads the marks themselves, since a label would lag behind a reviewer until the next analysis. */
function isMarked(sql: Database["sql"], project: string, mark: NonNullable<TraceFilters["mark"]>): Fragment {
  const own = sql`select 1 from marks where marks.project = ${project} and marks.trace_id = summaries.trace_id`;
  if (mark === "any") return sql`exists (${own})`;
  if (mark === "none") return sql`not exists (${own} and subject = 'run')`;
  return sql`exists (${own} and subject = 'run' and verdict = ${mark})`;
}

const PLAIN = [
  "kind",
  "shadow",
  "status",
  "outcome",
  "agent",
  "version",
  "model",
  "release",
  "tool",
  "guard",
  "heal",
  "user",
  "conversation",
  "incident",
  "demo",
] as const;

export function labelsFor({ mode, metadata = [], ...filters }: TraceFilters): string[] {
  const labels = [metadata].flat().map((pair) => label("metadata", pair));
  if (mode)
    labels.push(mode === "any" || mode === "none" ? label("flagged", mode === "any") : label("mode", mode));
  for (const name of PLAIN) {
    const value = filters[name];
    if (value !== undefined) labels.push(label(name, value));
  }
  return labels;
}

/**
 * Trigrams stop at a space, so the index is of the text without its spaces. Its trigrams then span two words, and can
 * narrow down a phrase of common ones. For less than a trigram, Postgres would read the whole index to no purpose.
 */
function contains(sql: Database["sql"], text: string): Fragment {
  const wanted = storable(searchable(text));
  const joined = wanted.replaceAll(" ", "");
  const holds = sql`strpos(search, ${wanted}) > 0`;
  if (joined.length < 3) return holds;
  return sql`replace(search, ' ', '') like ${`%${joined.replace(/[\\%_]/g, "\\$&")}%`} and ${holds}`;
}

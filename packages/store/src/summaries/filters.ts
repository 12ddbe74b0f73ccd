import { FAIL_MODES, OUTCOMES, RUN_STATUSES } from "@spanreel/trace";
import { z } from "zod";
import type { Database, Fragment } from "../database.ts";
import { storable } from "../text.ts";
import { label, searchable } from "./labels.ts";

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
      .describe("Part of the task, the answer, a tool's name, its arguments or an error"),
    mode: z.enum([...FAIL_MODES, "any", "none"]),
    kind: z.string().describe("A kind of finding"),
    shadow: z.string().describe("A kind that a rule in shadow found"),
    status: z.enum(RUN_STATUSES),
    outcome: z.enum(OUTCOMES),
    agent: z.string(),
    version: z.string().describe("The agent's version"),
    model: z.string(),
    tool: z.string(),
    guard: z.string().describe("The rule of a guard that rejected a call"),
    heal: z.string().describe("The class of an error that the healer took on"),
    user: z.string(),
    conversation: z.string(),
    metadata: z.union([pair, z.array(pair)], { error: "expected key=value" }),
    incident: z.string(),
    replay: z.string().describe("A replay's id, for its traces in place of production's"),
    demo: z.stringbool(),
    from: timeSchema,
    to: timeSchema.describe("Not included"),
  })
  .partial();

export type TraceFilters = z.output<typeof traceFiltersSchema>;

/** The condition on `summaries` that the filters stand for. */
export function whereTraces(sql: Database["sql"], project: string, filters: TraceFilters): Fragment {
  const { q, replay, from, to } = filters;
  const labels = labelsFor(filters);
  return sql`
    project = ${project}
    and ${replay ? sql`replay_id = ${storable(replay)}` : sql`replay_id is null`}
    ${labels.length > 0 ? sql`and labels @> ${labels}::text[]` : sql``}
    ${q?.trim() ? sql`and search like ${containing(q.trim())}` : sql``}
    ${from ? sql`and time >= ${from}` : sql``}
    ${to ? sql`and time < ${to}` : sql``}`;
}

const PLAIN = [
  "kind",
  "shadow",
  "status",
  "outcome",
  "agent",
  "version",
  "model",
  "tool",
  "guard",
  "heal",
  "user",
  "conversation",
  "incident",
  "demo",
] as const;

function labelsFor({ mode, metadata = [], ...filters }: TraceFilters): string[] {
  const labels = [metadata].flat().map((pair) => label("metadata", pair));
  if (mode)
    labels.push(mode === "any" || mode === "none" ? label("flagged", mode === "any") : label("mode", mode));
  for (const name of PLAIN) {
    const value = filters[name];
    if (value !== undefined) labels.push(label(name, value));
  }
  return labels;
}

function containing(text: string): string {
  return `%${storable(searchable(text)).replace(/[\\%_]/g, "\\$&")}%`;
}

import { tryParseJson, UserError } from "@spanreel/trace";
import { z } from "zod";
import type { Database } from "../database.ts";
import { type TraceFilters, whereTraces } from "./filters.ts";
import { orderOf } from "./order.ts";
import { type ListedRow, type ListedTrace, listedColumns, toListed } from "./read.ts";

export const TRACE_SORTS = ["time", "duration", "cost", "tokens", "toolCalls"] as const;
export type TraceSort = (typeof TRACE_SORTS)[number];

export const SORT_COLUMNS: Record<TraceSort, string> = {
  time: "time",
  duration: "duration_ms",
  cost: "cost_usd",
  tokens: "tokens",
  toolCalls: "tool_calls",
};

export interface TraceQuery {
  filters?: TraceFilters;
  sort?: TraceSort;
  order?: "asc" | "desc";
  limit?: number;
  cursor?: string;
}

export interface TracePage {
  traces: ListedTrace[];
  nextCursor: string | null;
}

type SortedRow = ListedRow & { id: string; value: Date | number | null };

/** A page of traces. Those with no value to sort by, such as unpriced ones, come last in either order. */
export async function listTraces(
  { sql }: Database,
  project: string,
  query: TraceQuery = {},
): Promise<TracePage> {
  const { filters = {}, sort = "time", order = "desc", limit = 50 } = query;
  const after = query.cursor ? readCursor(query.cursor, sort) : null;
  const column = sql(SORT_COLUMNS[sort]);
  const [direction, beyond] = order === "asc" ? [sql`asc`, sql`>`] : [sql`desc`, sql`<`];
  const select = sql`
    select ${listedColumns(sql)}, trace_id as id, ${column} as value
    from summaries where ${whereTraces(sql, project, filters)}`;
  const orderBy = (await orderOf({ sql }, project, filters, SORT_COLUMNS[sort]))(direction);

  // Two queries, since one that put the nulls last could follow the index in one direction only.
  const rows: SortedRow[] = [];
  if (after?.value !== null) {
    const rest = after
      ? sql`(${column}, trace_id) ${beyond} (${after.value}, ${after.id})`
      : sql`${column} is not null`;
    rows.push(...(await sql<SortedRow[]>`${select} and ${rest} ${orderBy} limit ${limit + 1}`));
  }
  if (rows.length <= limit && sort !== "time") {
    const rest = after?.value === null ? sql`and trace_id ${beyond} ${after.id}` : sql``;
    rows.push(
      ...(await sql<SortedRow[]>`${select} and ${column} is null ${rest} ${orderBy} limit ${limit + 1}`),
    );
  }

  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { traces: rows.slice(0, limit).map(toListed), nextCursor: last ? writeCursor(sort, last) : null };
}

/** The cursor of the page that starts just after a trace, whether or not a list holds that trace. */
export async function cursorAfter(
  { sql }: Database,
  project: string,
  id: string,
  sort: TraceSort,
): Promise<string | undefined> {
  const [row] = await sql<Pick<SortedRow, "value">[]>`
    select ${sql(SORT_COLUMNS[sort])} as value from summaries where project = ${project} and trace_id = ${id}`;
  return row && writeCursor(sort, { id, value: row.value });
}

export function writeCursor(sort: TraceSort, { value, id }: Pick<SortedRow, "value" | "id">): string {
  return Buffer.from(JSON.stringify([sort, value, id])).toString("base64url");
}

function readCursor(cursor: string, sort: TraceSort): Pick<SortedRow, "value" | "id"> {
  const value = sort === "time" ? z.iso.datetime().pipe(z.coerce.date()) : z.number().nullable();
  const schema = z.tuple([z.literal(sort), value, z.hex()]);
  const { data } = schema.safeParse(tryParseJson(Buffer.from(cursor, "base64url").toString()));
  if (!data)
    throw new UserError("cursor: expected the nextCursor of an earlier page, sorted in the same way.");
  return { value: data[1], id: data[2] };
}

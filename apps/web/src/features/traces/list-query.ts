import { type TraceFilters, traceFiltersSchema } from "@spanreel/store/summaries/filters";
import { isDeep } from "@spanreel/store/summaries/find";
import { TRACE_SORTS, type TraceSort } from "@spanreel/store/summaries/list";
import { PLAIN_WORDING } from "@spanreel/trace";
import type { SearchParams } from "../../data/params.ts";

export interface ListQuery {
  filters: TraceFilters;
  sort: TraceSort;
  order: "asc" | "desc";
  /** The parameters that say all this, for links that keep the reader's place. */
  params: SearchParams;
  /** Why a filter was left out. */
  problems: string[];
}

/** Reads the list's filters and order from a URL. One bad filter does not take the others with it. */
export function readListQuery(search: SearchParams): ListQuery {
  const sort = TRACE_SORTS.find((name) => name === search.sort);
  const order = search.order === "asc" ? "asc" : undefined;
  const query: ListQuery = {
    filters: {},
    sort: sort ?? "time",
    order: order ?? "desc",
    params: { sort, order },
    problems: [],
  };
  for (const name of traceFiltersSchema.keyof().options) {
    if (!search[name]) continue;
    const { data, error } = traceFiltersSchema.safeParse({ [name]: search[name] }, PLAIN_WORDING);
    if (error) query.problems.push(`The filter “${name}” is not applied: ${error.issues[0]?.message}.`);
    else query.params[name] = search[name];
    Object.assign(query.filters, data);
  }
  // A deep search reads the newest runs first, whatever order was chosen before.
  return isDeep(query.filters) ? { ...query, sort: "time", order: "desc" } : query;
}

/** A sentence for each parameter of a list's address that means nothing. */
export function unknownFilters(search: SearchParams): string[] {
  const known = [...traceFiltersSchema.keyof().options, "sort", "order", "cursor", "project"];
  return Object.keys(search)
    .filter((name) => !known.includes(name))
    .map((name) => `There is no filter “${name}”, so it is not applied.`);
}

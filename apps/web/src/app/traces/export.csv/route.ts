import { parse } from "node:querystring";
import { Readable } from "node:stream";
import { findTraces } from "@spanreel/store/summaries/find";
import { currentProject } from "../../../data/project.ts";
import { toCsv } from "../../../features/traces/csv.ts";
import { readListQuery } from "../../../features/traces/list-query.ts";

/** Every trace that the list's filters match, a page at a time. */
export async function GET(request: Request): Promise<Response> {
  const { store, project } = await currentProject();
  const query = readListQuery(parse(new URL(request.url).search.slice(1)));

  async function* pages(): AsyncIterable<Buffer> {
    let cursor: string | undefined;
    do {
      const { traces, nextCursor } = await findTraces(store, project, { ...query, cursor, limit: 500 });
      yield Buffer.from(toCsv(traces, { isFirstPage: !cursor, model: query.filters.model }));
      cursor = nextCursor ?? undefined;
    } while (cursor);
  }

  return new Response(Readable.toWeb(Readable.from(pages(), { objectMode: false })) as ReadableStream, {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": 'attachment; filename="traces.csv"',
    },
  });
}

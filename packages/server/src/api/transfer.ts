import { Readable } from "node:stream";
import { annotate, annotationsSchema, readAnnotations } from "@spanreel/store/records/annotations";
import { exportTrace } from "@spanreel/store/spans/load";
import type { Store } from "@spanreel/store/store";
import { traceFiltersSchema } from "@spanreel/store/summaries/filters";
import { decisionSchema, listDecisions, restoreDecision } from "@spanreel/store/views/incidents";
import { readLabels } from "@spanreel/store/views/labels";
import { asArray, type Span, stringifyJson } from "@spanreel/trace";
import { tracesToJson } from "@spanreel/trace/otlp";
import { z } from "zod";
import { notFound } from "../http-error.ts";
import { ofTrace, route, traceIdSchema } from "./route.ts";

const version = { spanreel: z.literal(1) };
const recordSchema = z.union([
  annotationsSchema.extend({ ...version, traceId: traceIdSchema }),
  z.object({ ...version, incident: decisionSchema }),
]);

export const transferRoutes = [
  route({
    method: "get",
    path: "/traces/:id/export",
    summary: "A trace as it was sent, in OTLP JSON",
    needs: "read",
    params: ofTrace,
    async handle({ store, project, params }) {
      const pages = (await exportTrace(store, project, params.id)) ?? notFound("trace");
      return download(asOneRequest(pages), "application/json", `${params.id}.json`);
    },
  }),
  route({
    method: "get",
    path: "/export",
    summary: "The whole project in JSON Lines, for `spanreel import`",
    needs: "read",
    handle: ({ store, project }) =>
      download(projectLines(store, project), "application/x-ndjson", `${project}.jsonl`),
  }),
  route({
    method: "get",
    path: "/labels",
    summary: "People's marks on the runs that match, in JSON Lines, for `spanreel check --labels`",
    needs: "read",
    query: traceFiltersSchema,
    handle: ({ store, project, query }) =>
      download(asLines(readLabels(store, project, query)), "application/x-ndjson", "labels.jsonl"),
  }),
  route({
    method: "post",
    path: "/annotations",
    summary: "Restore the lines of an export that are not OTLP",
    needs: "admin",
    body: z.array(recordSchema).max(1000),
    reply: z.object({ missing: z.array(z.string()).describe("The traces that are not here") }),
    async handle({ store, project, body }) {
      const missing: string[] = [];
      for (const record of body) {
        if ("incident" in record) await restoreDecision(store, project, record.incident);
        else if (!(await annotate(store, project, record.traceId, record))) missing.push(record.traceId);
      }
      return { missing };
    },
  }),
];

function download(pieces: Iterable<string> | AsyncIterable<string>, type: string, name: string): Response {
  const body = Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream;
  return new Response(body, {
    headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` },
  });
}

async function* asLines(values: AsyncIterable<object>): AsyncIterable<string> {
  for await (const value of values) yield `${stringifyJson(value)}\n`;
}

function* asOneRequest(pages: Iterable<Span[]>): Iterable<string> {
  let separator = '{"resourceSpans":[';
  for (const spans of pages) {
    yield separator + stringifyJson(asArray(tracesToJson(spans).resourceSpans)).slice(1, -1);
    separator = ",";
  }
  yield "]}\n";
}

async function* projectLines(store: Store, project: string): AsyncIterable<string> {
  const line = (value: object): string => `${stringifyJson(value)}\n`;
  for (const incident of await listDecisions(store, project)) yield line({ spanreel: 1, incident });
  for (let after: string | undefined = ""; after !== undefined; ) {
    const page = await readAnnotations(store, project, { after });
    for (const annotations of page) {
      for (const spans of (await exportTrace(store, project, annotations.traceId)) ?? [])
        yield line(tracesToJson(spans));
      yield line({ spanreel: 1, ...annotations });
    }
    after = page.at(-1)?.traceId;
  }
}

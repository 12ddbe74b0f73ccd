import { describeStep } from "@spanreel/replay/describe-step";
import { excerpt } from "@spanreel/replay/wording";
import { deleteDemo, deleteTraces } from "@spanreel/store/records/deletion";
import { loadTrace } from "@spanreel/store/spans/load";
import { traceFiltersSchema } from "@spanreel/store/summaries/filters";
import { findTraces } from "@spanreel/store/summaries/find";
import { TRACE_SORTS } from "@spanreel/store/summaries/list";
import { getTrace } from "@spanreel/store/summaries/read";
import { z } from "zod";
import { notFound } from "../http-error.ts";
import { limitSchema, ofTrace, route } from "./route.ts";
import { summarySchema } from "./summary-schema.ts";

export const traceRoutes = [
  route({
    method: "get",
    path: "/traces",
    summary: "List runs, the newest first",
    needs: "read",
    query: traceFiltersSchema.extend({
      limit: limitSchema.default(50),
      cursor: z.string().optional(),
      sort: z.enum(TRACE_SORTS).optional(),
      order: z.enum(["asc", "desc"]).optional(),
    }),
    reply: z.object({
      traces: z.array(summarySchema),
      nextCursor: z.string().nullable(),
      scanned: z
        .object({ runs: z.int(), until: z.string().nullable() })
        .optional()
        .describe("How far a deep search got. Its page may be empty and still have a next"),
      unknownParameters: z.array(z.string()).optional().describe("Those of the query that were ignored"),
    }),
    async handle({ store, project, query: { limit, cursor, sort, order, ...filters } }) {
      const { traces, ...rest } = await findTraces(store, project, {
        filters,
        limit,
        cursor,
        sort,
        order,
      });
      return { traces: traces.map(({ summary }) => summary), ...rest };
    },
  }),
  route({
    method: "get",
    path: "/traces/:id",
    summary: "A run's summary, once it has been analysed",
    needs: "read",
    params: ofTrace,
    reply: summarySchema,
    handle: async ({ store, project, params }) =>
      (await getTrace(store, project, params.id))?.summary ?? notFound("trace"),
  }),
  route({
    method: "get",
    path: "/traces/:id/steps",
    summary:
      "A run's steps, each in a line of text. They count from 1, where a finding's `steps` count from 0",
    needs: "read",
    params: ofTrace,
    query: z.object({ from: z.coerce.number().int().min(1).default(1), limit: limitSchema.default(100) }),
    reply: z.object({
      total: z.int(),
      steps: z.array(z.object({ step: z.int(), spanId: z.string(), text: z.string() })),
    }),
    async handle({ store, project, params, query: { from, limit } }) {
      const trace = await loadTrace(store, project, params.id, undefined, { withoutBlobs: true });
      const { steps } = (trace ?? notFound("trace")).run;
      const page = steps.slice(from - 1, from - 1 + limit);
      return {
        total: steps.length,
        steps: page.map((step, at) => ({
          step: from + at,
          spanId: step.spanId,
          text: excerpt(describeStep(step), 1000),
        })),
      };
    },
  }),
  route({
    method: "delete",
    path: "/traces/:id",
    summary: "Delete a trace, with its marks, notes and share of the figures",
    needs: "admin",
    params: ofTrace,
    handle: async ({ store, project, params }) =>
      (await deleteTraces(store, project, [params.id])) ? undefined : notFound("trace"),
  }),
  route({
    method: "delete",
    path: "/demo",
    summary: "Delete the demo's traces",
    needs: "admin",
    reply: z.object({ traces: z.int() }),
    handle: async ({ store, project }) => ({ traces: await deleteDemo(store, project) }),
  }),
];

import { casesUploadSchema, replayUploadSchema } from "@spanreel/replay/reports/upload";
import {
  getCaseResults,
  getReplay,
  hasReplay,
  listReplays,
  saveCases,
  saveReplay,
} from "@spanreel/store/records/replays";
import { z } from "zod";
import { notFound } from "../http-error.ts";
import { route } from "./route.ts";

const ofReplay = z.object({ id: z.uuid() });

export const replayRoutes = [
  route({
    method: "post",
    path: "/replays",
    summary: "Keep the report of a replay or a comparison",
    needs: "ingest",
    body: replayUploadSchema,
    handle: ({ store, project, body }) => saveReplay(store, project, body),
  }),
  route({
    method: "post",
    path: "/replays/:id/cases",
    summary: "Add cases to it. Their traces go to /v1/traces?replay=ID",
    needs: "ingest",
    params: ofReplay,
    body: casesUploadSchema,
    async handle({ store, project, params: { id }, body }) {
      if (!(await hasReplay(store, project, id))) notFound("replay");
      await saveCases(store, project, id, body);
    },
  }),
  route({
    method: "get",
    path: "/replays",
    summary: "The latest replays and comparisons",
    needs: "read",
    handle: async ({ store, project }) => ({ replays: await listReplays(store, project) }),
  }),
  route({
    method: "get",
    path: "/replays/:id",
    summary: "One of them, with each case's verdict",
    needs: "read",
    params: ofReplay,
    handle: async ({ store, project, params }) =>
      (await getReplay(store, project, params.id)) ?? notFound("replay"),
  }),
  route({
    method: "get",
    path: "/replays/:id/cases",
    summary: "Its cases in full, with their steps",
    needs: "read",
    params: ofReplay,
    query: z.object({
      name: z
        .string()
        .max(200)
        .regex(/^[^\0]*$/)
        .optional(),
    }),
    async handle({ store, project, params, query }) {
      if (!(await hasReplay(store, project, params.id))) notFound("replay");
      return { cases: await getCaseResults(store, project, params.id, query.name) };
    },
  }),
];

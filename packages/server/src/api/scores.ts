import { scoreConversation } from "@spanreel/store/scores/conversation-scores";
import { scoreRun } from "@spanreel/store/scores/run-scores";
import { scoresSchema } from "@spanreel/store/scores/score";
import { traceFiltersSchema } from "@spanreel/store/summaries/filters";
import { getFeedback } from "@spanreel/store/views/scores";
import { z } from "zod";
import { ofTrace, route } from "./route.ts";

const MOST_OF_A_CONVERSATION = 100;

export const scoreRoutes = [
  route({
    method: "post",
    path: "/traces/:id/scores",
    summary: "Give a run scores, by name. Its trace need not have arrived",
    needs: "ingest",
    params: ofTrace,
    body: scoresSchema,
    handle: ({ store, project, params, body }) => scoreRun(store, project, params.id, body),
  }),
  route({
    method: "post",
    path: "/conversations/:id/scores",
    summary: "Give a conversation scores, by name. None of its runs need have arrived",
    needs: "ingest",
    params: z.object({ id: z.string().max(2000) }),
    body: scoresSchema.refine(
      (scores) => Object.keys(scores).length <= MOST_OF_A_CONVERSATION,
      `expected at most ${MOST_OF_A_CONVERSATION} scores`,
    ),
    handle: ({ store, project, params, body }) => scoreConversation(store, project, params.id, body),
  }),
  route({
    method: "get",
    path: "/scores",
    summary: "Each score over time, and the latest comments, for the runs that match a filter",
    needs: "read",
    query: traceFiltersSchema,
    handle: ({ store, project, query }) => getFeedback(store, project, query),
  }),
];

import { countSetAside, markForReanalysis } from "@spanreel/store/analysis/queue";
import { noteChecksAppliedToAll } from "@spanreel/store/checks/checks";
import { getStats } from "@spanreel/store/summaries/read";
import { z } from "zod";
import { HttpError } from "../http-error.ts";
import { route } from "./route.ts";

export const statusRoutes = [
  route({
    method: "get",
    path: "/health",
    summary: "Whether the server and its database are up",
    needs: null,
    reply: z.object({
      status: z.literal("ok"),
      setAside: z.int().optional().describe("Traces that could not be analysed, if there are any"),
    }),
    async handle({ store }) {
      const setAside = await countSetAside(store).catch(() => {
        throw new HttpError(503, "The database does not answer.");
      });
      return { status: "ok", ...(setAside > 0 && { setAside }) };
    },
  }),
  route({
    method: "get",
    path: "/stats",
    summary: "How much the project holds, and how much of it awaits analysis",
    needs: "read",
    reply: z.object({ traces: z.int(), spans: z.int(), pendingAnalysis: z.int() }),
    handle: ({ store, project }) => getStats(store, project),
  }),
  route({
    method: "post",
    path: "/reanalyze",
    summary: "Run the detectors again on every trace. Marks and notes stay",
    needs: "admin",
    reply: z.object({ traces: z.int() }),
    async handle({ store, project }) {
      const traces = await markForReanalysis(store, project);
      await noteChecksAppliedToAll(store, project);
      return { traces };
    },
  }),
];

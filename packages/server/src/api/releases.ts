import { differencesIn } from "@spanreel/replay/releases/differences";
import { listReleases, type Release } from "@spanreel/store/releases/list";
import { measureReleases } from "@spanreel/store/releases/measure";
import { z } from "zod";
import { notFound } from "../http-error.ts";
import { route } from "./route.ts";

const releaseId = z.string().describe("Such as version:1.4, model:gpt-4.1 or prompt:8c1f03ab");

export const releaseRoutes = [
  route({
    method: "get",
    path: "/releases",
    summary: "The versions, models and prompts that each agent has had, the newest first",
    needs: "read",
    query: z.object({ agent: z.string().optional() }),
    handle: async ({ store, project, query }) => ({
      releases: await listReleases(store, project, query.agent),
    }),
  }),
  route({
    method: "get",
    path: "/releases/compare",
    summary: "Compare release B of an agent with release A, on production's runs",
    needs: "read",
    query: z.object({ agent: z.string().default(""), a: releaseId, b: releaseId }),
    async handle({ store, project, query: { agent, a, b } }) {
      const releases = await listReleases(store, project, agent);
      const find = (id: string): Release =>
        releases.find((one) => one.id === id) ?? notFound(`release as ${id} of this agent`);
      const { measures, ...rest } = await measureReleases(store, project, find(a), find(b));
      return { ...differencesIn(measures), ...rest };
    },
  }),
];

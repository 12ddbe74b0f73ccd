import { traceFiltersSchema } from "@spanreel/store/summaries/filters";
import { GROUP_SORTS, listRunGroups } from "@spanreel/store/views/run-groups";
import { z } from "zod";
import { limitSchema, route } from "./route.ts";

export const runGroupRoutes = (["conversation", "user"] as const).map((grouping) =>
  route({
    method: "get",
    path: `/${grouping}s`,
    summary: `List ${grouping}s, with the figures of their runs that match a filter`,
    needs: "read",
    query: traceFiltersSchema.extend({
      sort: z.enum(GROUP_SORTS).optional(),
      limit: limitSchema.default(50),
      offset: z.coerce.number().int().min(0).default(0),
    }),
    async handle({ store, project, query: { sort, limit, offset, ...filters } }) {
      const { groups, ...rest } = await listRunGroups(store, project, grouping, {
        filters,
        sort,
        limit,
        offset,
      });
      return { [`${grouping}s`]: groups, ...rest };
    },
  }),
);

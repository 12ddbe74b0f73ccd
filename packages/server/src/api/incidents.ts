import { timeSchema } from "@spanreel/store/summaries/filters";
import { INCIDENT_STATUSES, listIncidents, setIncidentStatus } from "@spanreel/store/views/incidents";
import { FAIL_MODES } from "@spanreel/trace";
import { z } from "zod";
import { notFound } from "../http-error.ts";
import { limitSchema, route } from "./route.ts";

const status = z.enum(INCIDENT_STATUSES);
const ofIncident = z.object({ id: z.hex().length(16) });

export const incidentRoutes = [
  route({
    method: "get",
    path: "/incidents",
    summary: "List incidents, the most frequent first",
    needs: "read",
    query: z
      .object({
        status,
        mode: z.enum(FAIL_MODES),
        agent: z.string(),
        model: z.string(),
        from: timeSchema,
        to: timeSchema,
        limit: limitSchema,
        offset: z.coerce.number().int().min(0),
      })
      .partial(),
    handle: async ({ store, project, query }) => ({ incidents: await listIncidents(store, project, query) }),
  }),
  route({
    method: "get",
    path: "/incidents/:id",
    summary: "One incident. Its runs are at /traces?incident=ID",
    needs: "read",
    params: ofIncident,
    handle: async ({ store, project, params }) =>
      (await listIncidents(store, project, params))[0] ?? notFound("incident"),
  }),
  route({
    method: "patch",
    path: "/incidents/:id",
    summary: "Resolve, mute or reopen an incident",
    needs: "admin",
    params: ofIncident,
    body: z.object({ status }),
    handle: async ({ store, project, params, body }) =>
      (await setIncidentStatus(store, project, params.id, body.status)) ? undefined : notFound("incident"),
  }),
];

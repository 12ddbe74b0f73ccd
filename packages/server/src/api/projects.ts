import { enqueueAlerts, listDeliveries } from "@spanreel/store/alerts/outbox";
import { countExpiring, deleteProject } from "@spanreel/store/records/deletion";
import {
  createKey,
  createProject,
  getProject,
  listKeys,
  projectIdSchema,
  projectSettingsSchema,
  revokeKey,
  SCOPES,
  updateProject,
} from "@spanreel/store/records/projects";
import { z } from "zod";
import { refusalOf } from "../alerts/webhook.ts";
import { HttpError, notFound } from "../http-error.ts";
import { limitSchema, route } from "./route.ts";

export const projectRoutes = [
  route({
    method: "get",
    path: "/projects",
    summary: "The projects that the caller can see",
    needs: "read",
    reply: z.object({ projects: z.array(z.string()) }),
    handle: ({ viewer }) => ({ projects: viewer.projects }),
  }),
  route({
    method: "post",
    path: "/projects",
    summary: "Create a project",
    needs: "operator",
    body: z.object({ id: projectIdSchema }),
    async handle({ store, body }) {
      if (!(await createProject(store, body.id)))
        throw new HttpError(409, `The project ${body.id} exists already.`);
    },
  }),
  route({
    method: "get",
    path: "/project",
    summary: "This project's retention and alert settings",
    needs: "admin",
    handle: ({ store, project }) => getProject(store, project),
  }),
  route({
    method: "patch",
    path: "/project",
    summary: "Change them",
    needs: "admin",
    body: projectSettingsSchema,
    handle({ store, config, project, body }) {
      const refusal = body.webhookUrl && refusalOf(body.webhookUrl, config);
      if (refusal) throw new HttpError(400, refusal);
      return updateProject(store, project, body);
    },
  }),
  route({
    method: "get",
    path: "/project/expiring",
    summary: "How many traces and replays a retention of so many days would delete now",
    needs: "admin",
    query: z.object({ days: z.coerce.number().int().min(1).max(36_500) }),
    reply: z.object({ traces: z.int(), replays: z.int() }),
    handle: ({ store, project, query }) => countExpiring(store, project, query.days),
  }),
  route({
    method: "delete",
    path: "/project",
    summary: "Delete this project and all that it holds",
    needs: "admin",
    query: z.object({ confirm: z.string().describe("The project's id") }),
    async handle({ store, project, query }) {
      if (query.confirm !== project)
        throw new HttpError(400, `To delete this project, confirm with its id: ${project}.`);
      await deleteProject(store, project);
    },
  }),
  route({
    method: "post",
    path: "/project/test-alert",
    summary: "Send a test alert to the webhook",
    needs: "admin",
    async handle({ store, project }) {
      if (!(await getProject(store, project)).webhookUrl)
        throw new HttpError(400, "This project has no webhook.");
      await enqueueAlerts(store, project, [
        { type: "test", mode: null, message: "Alerts from this project will arrive here." },
      ]);
    },
  }),
  route({
    method: "get",
    path: "/project/alerts",
    summary: "The log of deliveries, the newest first",
    needs: "admin",
    query: z.object({ limit: limitSchema.default(50) }),
    handle: async ({ store, project, query }) => ({
      alerts: await listDeliveries(store, project, query.limit),
    }),
  }),
  route({
    method: "get",
    path: "/keys",
    summary: "This project's API keys, without their secrets",
    needs: "admin",
    handle: async ({ store, project }) => ({ keys: await listKeys(store, project) }),
  }),
  route({
    method: "post",
    path: "/keys",
    summary: "Create a key. The reply is the only place where it is shown",
    needs: "admin",
    body: z.object({ name: z.string().trim().min(1).max(100), scope: z.enum(SCOPES) }),
    handle: ({ store, project, body }) => createKey(store, project, body.name, body.scope),
  }),
  route({
    method: "delete",
    path: "/keys/:id",
    summary: "Revoke a key",
    needs: "admin",
    params: z.object({ id: z.hex() }),
    handle: async ({ store, project, params }) =>
      (await revokeKey(store, project, params.id)) ? undefined : notFound("key"),
  }),
];

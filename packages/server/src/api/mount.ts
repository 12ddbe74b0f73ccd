import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import type { Viewer } from "@spanreel/store/store";
import { describeFaults, PLAIN_WORDING, parseGiven, stringifyJson } from "@spanreel/trace";
import { z } from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import { authorize, PROJECT_HEADER } from "../access/authorize.ts";
import { readJsonBody } from "../bodies/json-body.ts";
import { HttpError } from "../http-error.ts";
import type { Env, RequestContext, Services } from "../services.ts";
import type { Route } from "./route.ts";
import { ROUTES } from "./routes.ts";

const NOBODY: Viewer = {
  name: "",
  project: "",
  projects: [],
  isAdmin: false,
  isOperator: false,
  isShared: true,
};

export function apiRoutes(services: Services): OpenAPIHono<Env> {
  const api = new OpenAPIHono<Env>();
  api.openAPIRegistry.registerComponent("securitySchemes", "key", { type: "http", scheme: "bearer" });
  for (const route of ROUTES) {
    api.openAPIRegistry.registerPath(describe(route));
    api.on(route.method.toUpperCase(), route.path, (context) => answer(route, context, services));
  }
  return api.doc31("/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Spanreel", version: manifest.version },
    servers: [{ url: "/api/v1" }],
  });
}

async function answer(route: Route, context: RequestContext, services: Services): Promise<Response> {
  const request = context.env.incoming;
  const admit = (): Promise<Viewer> | Viewer =>
    route.needs ? authorize(request.headers, services, route.needs) : NOBODY;
  const viewer = await admit();
  // An empty parameter is one that a form left blank.
  const queries = Object.entries(context.req.queries()).flatMap(([name, values]) =>
    values.some(Boolean) ? [[name, values.length > 1 ? values : values[0]]] : [],
  );
  const params = route.params?.safeParse(context.req.param(), PLAIN_WORDING);
  if (params?.error) throw new HttpError(404, `There is no such thing: ${describeFaults(params.error)}`);

  const body = route.body && (await readJsonBody(request, services.admission));
  // While the body came, its project may have been deleted, or its key revoked.
  if (route.body) await admit();

  const reply = await route.handle({
    ...services,
    request,
    viewer,
    project: viewer.project,
    params: params?.data,
    query: route.query && parseGiven(route.query, Object.fromEntries(queries)),
    body: route.body && parseGiven(route.body, body),
  });
  if (route.method !== "get") services.wake();
  if (reply instanceof Response) return reply;
  // A client that knows only its key learns its project here, for the links that it prints.
  const headers = { [PROJECT_HEADER]: viewer.project };
  if (reply === undefined) return new Response(null, { status: 204, headers });
  const unknownParameters = unknownIn(Object.keys(context.req.queries()), route);
  const whole = unknownParameters.length > 0 ? { ...reply, unknownParameters } : reply;
  return new Response(stringifyJson(whole), { headers: { ...headers, "content-type": "application/json" } });
}

/** To refuse them would break older callers, but a mistyped filter matches everything, so the reply names them. */
function unknownIn(names: string[], { query }: Route): string[] {
  if (!(query instanceof z.ZodObject)) return [];
  return names.filter((name) => name !== "project" && !Object.hasOwn(query.shape, name));
}

function describe({ method, path, summary, needs, params, query, body, reply }: Route): RouteConfig {
  const json = (schema: z.ZodType): { content: Record<string, { schema: z.ZodType }> } => ({
    content: { "application/json": { schema } },
  });
  return {
    method,
    path: path.replace(/:(\w+)/g, "{$1}"),
    summary,
    security: needs ? [{ key: [needs] }] : [],
    request: { params, query, body: body && json(body) } as RouteConfig["request"],
    responses: {
      "2XX": { description: "Success", ...(reply && json(reply)) },
      default: { description: "Why it was refused", ...json(z.object({ message: z.string() })) },
    },
  };
}

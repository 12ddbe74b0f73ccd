import type { Server } from "node:http";
import { isUnavailable } from "@spanreel/store/database";
import { Hono } from "hono";
import { PROJECT_HEADER, readableProjects } from "./access/authorize.ts";
import { refuseForeign } from "./access/origin.ts";
import { signInRoutes } from "./access/sign-in.ts";
import { apiRoutes } from "./api/mount.ts";
import { type Environment, hasRole, type Role } from "./config.ts";
import { errorPage } from "./error-page.ts";
import { HttpError, notFound, toHttpError } from "./http-error.ts";
import { SIGNALS } from "./otlp/decode-request.ts";
import { answerOtlp } from "./otlp/http.ts";
import type { Receiver } from "./otlp/receiver.ts";
import { pages } from "./pages.ts";
import type { Env, Services } from "./services.ts";

/** Everything that the HTTP port serves. */
export function createApp(
  services: Services,
  receiver: Receiver,
  httpServer: Server,
  dev: boolean,
): Hono<Env> {
  const app = new Hono<Env>();
  app.use((context, next) => {
    refuseOtherRoles(context.req.path, services.config);
    // A link can carry no header, so its query names the project.
    const project = context.req.query("project");
    if (project) context.env.incoming.headers[PROJECT_HEADER] = project;
    return next();
  });
  // OTLP makes the same checks itself, since it must refuse in the request's own encoding.
  for (const signal of SIGNALS)
    app.post(`/v1/${signal}`, (context) => answerOtlp(context, signal, receiver, services));

  return app
    .use((context, next) => {
      refuseForeign(context, services.config);
      return next();
    })
    .route("/api/v1", apiRoutes(services))
    .route("/auth", signInRoutes(services))
    .get("/metrics", async (context) => {
      const projects = await readableProjects(context.env.incoming.headers, services).catch((error) => {
        // A project's key cannot be checked without the database. That it is down is no secret.
        if (isUnavailable(error)) return [];
        throw error;
      });
      return services.metrics.render(services.store, projects);
    })
    .all("/api/*", () => notFound("route"))
    .all("/v1/*", () => notFound("route: OTLP is posted to /v1/traces and /v1/logs"))
    .all("*", pages(services, httpServer, dev))
    .onError((thrown, { req }) => {
      const error = toHttpError(thrown, services.log);
      if (!req.path.startsWith("/api/") && req.header("accept")?.startsWith("text/html"))
        return errorPage(error);
      return Response.json({ message: error.message }, { status: error.status, headers: error.headers });
    });
}

/** The first entry that matches a path gives the roles that serve it. Programs and browsers both use the API. */
const SERVED_BY: [path: RegExp, roles: Role[]][] = [
  [/^\/(?:metrics|api\/v1\/health)$/, ["ingest", "worker", "web"]],
  [/^\/api\//, ["ingest", "web"]],
  [/^\/v1\//, ["ingest"]],
  [/^/, ["web"]],
];

function refuseOtherRoles(path: string, config: Environment): void {
  const [, roles = []] = SERVED_BY.find(([pattern]) => pattern.test(path)) ?? [];
  if (!hasRole(config, ...roles))
    throw new HttpError(
      404,
      `This server has the role ${config.SPANREEL_ROLE}. Ask one with the role ${roles.join(" or ")}.`,
    );
}

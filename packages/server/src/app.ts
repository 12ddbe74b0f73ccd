import type { Server } from "node:http";
import { isUnavailable } from "@spanreel/store/database";
import { Hono } from "hono";
import { readableProjects } from "./access/authorize.ts";
import { refuseForeign } from "./access/origin.ts";
import { signInRoutes } from "./access/sign-in.ts";
import { apiRoutes } from "./api/mount.ts";
import { errorPage } from "./error-page.ts";
import { notFound, toHttpError } from "./http-error.ts";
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

import type { Server } from "node:http";
import { Hono } from "hono";
import { authorize } from "./access/authorize.ts";
import { refuseForeign } from "./access/origin.ts";
import { signInRoutes } from "./access/sign-in.ts";
import { apiRoutes } from "./api/mount.ts";
import { notFound, toHttpError } from "./http-error.ts";
import { otlpReceiver, SIGNALS } from "./otlp/receiver.ts";
import { pages } from "./pages.ts";
import type { Env, Services } from "./services.ts";

/** Everything that the one port serves. */
export function createApp(services: Services, httpServer: Server, dev: boolean): Hono<Env> {
  const app = new Hono<Env>();
  // The receiver makes the same checks itself, since it must refuse in the request's own encoding.
  const receive = otlpReceiver(services);
  for (const signal of SIGNALS) app.post(`/v1/${signal}`, (context) => receive(context, signal));

  return app
    .use((context, next) => {
      refuseForeign(context, services.config);
      return next();
    })
    .route("/api/v1", apiRoutes(services))
    .route("/auth", signInRoutes(services))
    .get("/metrics", async (context) => {
      await authorize(context, services, "read");
      return services.metrics.render(services.store);
    })
    .all("/api/*", () => notFound("route"))
    .all("/v1/*", () => notFound("route: OTLP is posted to /v1/traces and /v1/logs"))
    .all("*", pages(services, httpServer, dev))
    .onError((thrown) => {
      const { message, status, headers } = toHttpError(thrown, services.log);
      return Response.json({ message }, { status, headers });
    });
}

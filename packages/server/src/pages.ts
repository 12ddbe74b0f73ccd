import { existsSync } from "node:fs";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { packageRoot } from "@spanreel/store/package-root";
import { VIEWER_HEADER, type WebContext } from "@spanreel/store/store";
import { authorize } from "./access/authorize.ts";
import { projectCookie } from "./access/cookies.ts";
import { HttpError } from "./http-error.ts";
import type { RequestContext, Services } from "./services.ts";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface NextServer {
  prepare(): Promise<void>;
  getRequestHandler(): Handler;
}

const PUBLIC = /^\/(?:sign-in|icon\.svg|_next\/static\/[\w./~@[\]%()-]+)$/;

/** No page may be framed, or load or send anything elsewhere, whatever a trace holds. */
const POLICY =
  "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

/** The web app. Next is loaded when the first page is asked for, so a server that only ingests never pays for it. */
export function pages(
  services: Services,
  httpServer: Server,
  dev: boolean,
): (context: RequestContext) => Promise<Response> {
  const { store, config } = services;
  const shared: WebContext = {
    store,
    prices: config.prices,
    goldenSets: config.SPANREEL_GOLDEN_SETS ?? null,
    hasOidc: Boolean(config.SPANREEL_OIDC_ISSUER),
  };
  Reflect.set(globalThis, Symbol.for("spanreel.web"), shared);
  let next: Promise<Handler> | undefined;

  return async (context) => {
    const { incoming, outgoing } = context.env;
    const { pathname, search, searchParams } = new URL(context.req.url);
    // A browser asks for this when it finds no icon named, as it may between two pages.
    if (pathname === "/favicon.ico") return context.redirect("/icon.svg");
    delete incoming.headers[VIEWER_HEADER];
    try {
      if (!PUBLIC.test(pathname)) {
        const viewer = await authorize(incoming.headers, services, "read");
        incoming.headers[VIEWER_HEADER] = JSON.stringify(viewer);
        // A page's address always names its project. One that does not gets the one that was last opened.
        if (incoming.method === "GET" && incoming.headers.accept?.startsWith("text/html")) {
          if (!searchParams.get("project")) {
            searchParams.set("project", viewer.project);
            return context.redirect(`${pathname.replace(/^\/+/, "/")}?${searchParams}`);
          }
          outgoing.setHeader("set-cookie", projectCookie(viewer.project));
        }
      }
    } catch (error) {
      if (!(error instanceof HttpError) || error.status !== 401) throw error;
      return context.redirect(
        `/sign-in?${new URLSearchParams({ next: pathname + search.replace(/[?&]_rsc=[\w-]*$/, "") })}`,
      );
    }
    // Pages only read. Every write goes through the API.
    if (!dev && incoming.method !== "GET" && incoming.method !== "HEAD")
      throw new HttpError(404, `There is no such route. OTLP goes to /v1/traces.`);

    if (!dev) outgoing.setHeader("content-security-policy", POLICY);
    outgoing.setHeader("x-content-type-options", "nosniff");
    next ??= startNext(httpServer, dev);
    await (await next)(incoming, outgoing);
    return RESPONSE_ALREADY_SENT;
  };
}

async function startNext(httpServer: Server, dev: boolean): Promise<Handler> {
  const dir = join(packageRoot(), ...(dev ? ["apps", "web"] : ["dist", "web"]));
  if (!existsSync(dir)) throw new HttpError(503, "The web app has not been built. Run `npm run build`.");
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  // Required, since importing its types would redefine `process.env` for the whole program.
  const next: (options: object) => NextServer = createRequire(import.meta.url)("next");
  const app = next({
    dir,
    dev,
    httpServer,
    quiet: !dev,
    conf: dev ? undefined : { poweredByHeader: false, compress: false },
  });
  await app.prepare();
  return app.getRequestHandler();
}

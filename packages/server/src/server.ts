import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { connect } from "@spanreel/store/database";
import { startLocalDatabase } from "@spanreel/store/local/local-database";
import { openStore } from "@spanreel/store/open-store";
import { cookieSecret, hasAdminKey } from "@spanreel/store/records/projects";
import { messageOf, UserError } from "@spanreel/trace";
import { createApp } from "./app.ts";
import { Admission } from "./bodies/admission.ts";
import { hasRole, isLoopback, isShared, type ServerConfig } from "./config.ts";
import { startBackground } from "./jobs/background.ts";
import { createLog } from "./log.ts";
import { Metrics } from "./metrics.ts";
import { listenForGrpc } from "./otlp/grpc.ts";
import { Receiver } from "./otlp/receiver.ts";
import { ReplayJobs } from "./replay-jobs.ts";

export interface RunningServer {
  url: string;
  /** Where it takes OTLP over gRPC, or why it does not. */
  grpc: { url: string } | { reason: string };
  /** Its database was set up just now. */
  isNew: boolean;
  /** Finishes the requests and the analysis in hand, then stops all that it started. */
  stop(): Promise<void>;
}

const DRAIN_MS = 10_000;

export async function startServer(config: ServerConfig, { dev = false } = {}): Promise<RunningServer> {
  const started: (() => Promise<unknown>)[] = [];
  async function stop(): Promise<void> {
    for (const undo of started.splice(0).reverse()) await undo();
  }

  try {
    // The port comes first, since it is the likeliest thing to be wrong and the quickest to try.
    const http = await listen(config);
    started.push(() => drain(http));
    const url = urlOf(config, (http.address() as AddressInfo).port);
    const local = config.DATABASE_URL ? null : await startLocalDatabase(config.SPANREEL_DATA_DIR);
    if (local) started.push(local.stop);
    const store = await openStore(local?.url ?? config.DATABASE_URL ?? "");
    started.push(store.close);
    if (
      isShared(config) &&
      !config.SPANREEL_ADMIN_KEY &&
      !config.SPANREEL_OIDC_ISSUER &&
      !(await hasAdminKey(store))
    ) {
      throw new UserError(
        "Others could reach this server, so it needs authentication. Set SPANREEL_ADMIN_KEY to a random string of 20 characters or more.",
      );
    }

    const log = createLog(config);
    const ingestPool = connect(store.url, { size: 4, patienceSeconds: 5 });
    started.push(() => ingestPool.sql.end({ timeout: 5 }));
    const background = hasRole(config, "worker")
      ? await startBackground(
          { ...config, DATABASE_URL: store.url, SPANREEL_PUBLIC_URL: config.SPANREEL_PUBLIC_URL ?? url },
          log,
        )
      : null;
    if (background) started.push(background.stop);
    const replays = new ReplayJobs(store, config.pricesFile);
    started.push(
      () => replays.cancelAll(),
      () => drain(http),
    );

    const services = {
      config,
      store,
      ingestPool,
      admission: new Admission(),
      log,
      replays,
      metrics: new Metrics(),
      wake: (): void => background?.wake(),
      cookieSecret: await cookieSecret(store),
    };
    const receiver = new Receiver(services);
    if (hasRole(config, "ingest")) await receiver.start();
    const grpc = await startGrpc(config, receiver, started);
    // Next needs the real Request and Response.
    http
      .removeAllListeners("request")
      .on(
        "request",
        getRequestListener(createApp(services, receiver, http, dev).fetch, { overrideGlobalObjects: false }),
      );
    return { url, grpc, isNew: store.isNew, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function listen({ SPANREEL_PORT: port, SPANREEL_HOST: host }: ServerConfig): Promise<Server> {
  const http = createServer({ keepAliveTimeout: 65_000 }, (_, response) => {
    response.writeHead(503, { "retry-after": "1" }).end("Spanreel is starting.");
  });
  await once(http.listen(port, host), "listening").catch((error) => {
    if (error.code === "EADDRINUSE")
      throw new UserError(`Port ${port} is in use. Stop what is on it, or choose another with --port.`);
    throw new UserError(`Cannot listen on ${host}:${port} (${messageOf(error)}).`);
  });
  return http;
}

/** The server is of use without gRPC, so a port that cannot be had does not stop it. */
async function startGrpc(
  config: ServerConfig,
  receiver: Receiver,
  started: (() => Promise<unknown>)[],
): Promise<RunningServer["grpc"]> {
  // A server that asks for any free port is one of several, and should not take the well-known one.
  const port = config.SPANREEL_GRPC_PORT ?? (config.SPANREEL_PORT === 0 ? 0 : 4317);
  if (port === "off" || !hasRole(config, "ingest")) return { reason: "it is switched off" };
  try {
    const grpc = await listenForGrpc(config.SPANREEL_HOST, port, receiver);
    started.push(() => grpc.drain(DRAIN_MS));
    return { url: urlOf(config, grpc.port) };
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const fault = isTaken ? "is in use" : `cannot be used (${messageOf(error)})`;
    return { reason: `port ${port} ${fault}. Choose another with --grpc-port` };
  }
}

function urlOf({ SPANREEL_HOST: host }: ServerConfig, port: number): string {
  const reachable = isLoopback(host) || !/^[0.:]+$/.test(host) ? host : "127.0.0.1";
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}

async function drain(http: Server): Promise<void> {
  if (!http.listening) return;
  const closed = once(http.close(), "close", { signal: AbortSignal.timeout(DRAIN_MS) });
  const closing = setInterval(() => http.closeIdleConnections(), 50);
  await closed.catch(() => http.closeAllConnections());
  clearInterval(closing);
}

import type { HttpBindings } from "@hono/node-server";
import type { Pool } from "@spanreel/store/database";
import type { Store } from "@spanreel/store/store";
import type { Context } from "hono";
import type { Logger } from "pino";
import type { Admission } from "./bodies/admission.ts";
import type { ServerConfig } from "./config.ts";
import type { Metrics } from "./metrics.ts";
import type { ReplayJobs } from "./replay-jobs.ts";

/** What the routes are given. */
export interface Services {
  config: ServerConfig;
  store: Store;
  /** Apart from the store's pool, so that ingest and reading cannot starve each other. */
  ingestPool: Pool;
  admission: Admission;
  log: Logger;
  metrics: Metrics;
  replays: ReplayJobs;
  cookieSecret: string;
  /** Tells the analysis worker that there is work, so that it need not wait for its next look. */
  wake(): void;
}

export type Env = { Bindings: HttpBindings };
export type RequestContext = Context<Env>;

import { claimAlert, projectsWithDueAlerts, recordAttempt } from "@spanreel/store/alerts/outbox";
import type { Pool } from "@spanreel/store/database";
import { messageOf } from "@spanreel/trace";
import type { Logger } from "pino";
import type { Environment } from "../config.ts";
import { postAlert } from "./webhook.ts";

/** Delivers each project's alerts in their order, and apart from other projects', so that a receiver delays only its own. */
export class Couriers {
  readonly #pool: Pool;
  readonly #config: Environment;
  readonly #log: Logger;
  readonly #rounds = new Map<string, Promise<unknown>>();
  #stopped = false;

  constructor(pool: Pool, config: Environment, log: Logger) {
    this.#pool = pool;
    this.#config = config;
    this.#log = log;
  }

  /** Starts the deliveries that are due, and does not wait for them. */
  async dispatch(): Promise<void> {
    for (const project of await projectsWithDueAlerts(this.#pool)) {
      if (this.#rounds.has(project)) continue;
      const round = this.#deliverAll(project)
        .catch((error) => this.#log.warn({ project, reason: messageOf(error) }, "Alerts will be tried again"))
        .finally(() => this.#rounds.delete(project));
      this.#rounds.set(project, round);
    }
  }

  /** Lets the posts in hand finish. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#rounds.values());
  }

  async #deliverAll(project: string): Promise<void> {
    while (!this.#stopped) {
      const alert = await claimAlert(this.#pool, project);
      if (!alert) return;
      await recordAttempt(this.#pool, alert, await postAlert(alert, this.#config));
    }
  }
}

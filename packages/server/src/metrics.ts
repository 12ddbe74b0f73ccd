import { getBacklog } from "@spanreel/store/analysis/queue";
import type { Database } from "@spanreel/store/database";
import { Counter, Gauge, Registry } from "prom-client";

export class Metrics {
  readonly #registry = new Registry();
  readonly accepted = this.#counter("accepted", "Spans and log records committed", "signal");
  readonly rejected = this.#counter(
    "rejected",
    "Spans and log records left out of an accepted request",
    "signal",
  );
  readonly refused = this.#counter("refused_requests", "OTLP requests refused whole", "signal", "status");
  readonly #databaseUp = this.#gauge("database_up", "Whether the database answered");
  readonly #backlog = this.#gauge("analysis_backlog", "Traces waiting for analysis");
  readonly #lag = this.#gauge("analysis_lag_seconds", "How long the oldest of them has been due");
  readonly #alerts = this.#gauge("alerts_pending", "Alerts not yet delivered");

  /** The counters are this server's, and the gauges the whole database's. */
  async render(database: Database): Promise<Response> {
    const backlog = await getBacklog(database).catch(() => null);
    this.#databaseUp.set(Number(backlog !== null));
    this.#backlog.set(backlog?.traces ?? Number.NaN);
    this.#lag.set(backlog?.lagSeconds ?? Number.NaN);
    this.#alerts.set(backlog?.alerts ?? Number.NaN);
    return new Response(await this.#registry.metrics(), {
      headers: { "content-type": this.#registry.contentType },
    });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `spanreel_${name}_total`, help, labelNames, registers: [this.#registry] });
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name: `spanreel_${name}`, help, registers: [this.#registry] });
  }
}

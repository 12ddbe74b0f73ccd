import { getBacklog } from "@spanreel/store/analysis/queue";
import type { Database } from "@spanreel/store/database";
import { Counter, Gauge, Registry } from "prom-client";

const COUNTERS = {
  accepted: "Spans and log records committed",
  rejected: "Spans and log records left out of an accepted request",
  refused_requests: "OTLP requests refused whole",
};

type CounterName = keyof typeof COUNTERS;
type Labels = { signal: string; status?: number };

interface Tally {
  /** Null if the sender was not known. */
  project: string | null;
  name: CounterName;
  labels: Labels;
  total: number;
}

/** The counters are this server's, and the gauges the whole database's. */
export class Metrics {
  readonly #tallies = new Map<string, Tally>();

  count(project: string | null, name: CounterName, labels: Labels, amount = 1): void {
    const key = JSON.stringify([project, name, labels]);
    const total = (this.#tallies.get(key)?.total ?? 0) + amount;
    this.#tallies.set(key, { project, name, labels, total });
  }

  /** The figures of the projects that a reader may see, added together. */
  async render(database: Database, projects: string[] | "all"): Promise<Response> {
    const registers = [new Registry()] as [Registry];
    const visible = [...this.#tallies.values()].filter(
      ({ project }) => projects === "all" || (project !== null && projects.includes(project)),
    );
    for (const [name, help] of Object.entries(COUNTERS)) {
      const labelNames = ["signal", "status"];
      const counter = new Counter({ name: `spanreel_${name}_total`, help, labelNames, registers });
      for (const tally of visible) if (tally.name === name) counter.inc(tally.labels, tally.total);
    }

    const backlog = await getBacklog(database, projects).catch(() => null);
    const gauge = (name: string, help: string, value = Number.NaN): void =>
      new Gauge({ name: `spanreel_${name}`, help, registers }).set(value);
    gauge("database_up", "Whether the database answered", Number(backlog !== null));
    gauge("analysis_backlog", "Traces waiting for analysis", backlog?.traces);
    gauge("analysis_lag_seconds", "How long the oldest of them has been due", backlog?.lagSeconds);
    gauge("traces_set_aside", "Traces whose analysis was given up on", backlog?.setAside);
    gauge("alerts_pending", "Alerts not yet delivered", backlog?.alerts);
    return new Response(await registers[0].metrics(), {
      headers: { "content-type": registers[0].contentType },
    });
  }
}

import { DETECTORS_VERSION } from "@spanreel/detect";
import { raiseIncidentAlerts } from "@spanreel/store/alerts/incident-alerts";
import { checkLimits } from "@spanreel/store/alerts/limits";
import { markAbandoned, markForReanalysis } from "@spanreel/store/analysis/queue";
import { connect, type Pool } from "@spanreel/store/database";
import { endStalledTransactions } from "@spanreel/store/locks";
import { deleteExpired } from "@spanreel/store/records/deletion";
import { listProjects } from "@spanreel/store/records/projects";
import { placeWaitingScores } from "@spanreel/store/scores/conversation-scores";
import type { Logger } from "pino";
import { Couriers } from "../alerts/couriers.ts";
import { Analyst } from "../analysis/analyst.ts";
import type { ServerConfig } from "../config.ts";
import { Job } from "./job.ts";

export interface Background {
  /** Says that there are traces to analyse, so that they need not wait for the next look. */
  wake(): void;
  stop(): Promise<void>;
}

/** Starts all the work that no request waits for. Any number of servers can do it side by side. */
export async function startBackground(config: ServerConfig, log: Logger): Promise<Background> {
  const url = config.DATABASE_URL ?? "";
  const pool = connect(url, { size: 5 });
  // The others may all be waiting for the locks of a frozen server, and this one has to free them.
  const watchPool = connect(url, { size: 1 });
  const ordinary = new Analyst("ordinary", pool, config, log);
  const analysts = [ordinary, new Analyst("alone", pool, config, log)];
  const couriers = new Couriers(pool, config, log);
  const jobs: Job[] = [];
  async function stop(): Promise<void> {
    await Promise.all([...analysts, ...jobs, couriers].map((part) => part.stop()));
    await Promise.all([pool, watchPool].map(({ sql }) => sql.end({ timeout: 5 })));
  }

  try {
    for (const analyst of analysts) await analyst.start();
  } catch (error) {
    await stop();
    throw error;
  }
  jobs.push(
    new Job("silence", 5000, log, () => markAbandoned(pool)),
    new Job("upgrade", 24 * 3600_000, log, () => redoOutdated(pool)),
    new Job("incidents", 1000, log, () => raiseIncidentAlerts(pool)),
    new Job("scores", 2000, log, () => placeWaitingScores(pool)),
    new Job("limits", 5000, log, () => checkLimits(pool)),
    new Job("delivery", 500, log, () => couriers.dispatch()),
    new Job("retention", 10_000, log, () => deleteExpired(pool)),
    new Job("takeover", 5000, log, async () => {
      if (await endStalledTransactions(watchPool))
        log.warn("Ended the transactions of a server that has stalled");
    }),
  );
  return { wake: () => ordinary.wake(), stop };
}

async function redoOutdated(pool: Pool): Promise<void> {
  for (const project of await listProjects(pool)) await markForReanalysis(pool, project, DETECTORS_VERSION);
}

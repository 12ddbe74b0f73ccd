import { parentPort, workerData } from "node:worker_threads";
import { DETECTORS_VERSION } from "@spanreel/detect";
import { analyseDue, markAbandoned, markForReanalysis } from "@spanreel/store/analysis/queue";
import { connect } from "@spanreel/store/database";
import { checkRates, deliverNext } from "@spanreel/store/records/alerts";
import { deleteExpired } from "@spanreel/store/records/deletion";
import { listProjects } from "@spanreel/store/records/projects";
import { messageOf } from "@spanreel/trace";
import type { ServerConfig } from "../config.ts";
import { Job } from "../jobs/job.ts";
import { postAlert } from "../jobs/webhook.ts";
import { createLog } from "../log.ts";
import { analyse } from "./analyse.ts";

const config: ServerConfig = workerData;
const log = createLog(config);
const pool = connect(config.DATABASE_URL ?? "", { size: 5 });

async function redoOutdated(): Promise<void> {
  for (const project of await listProjects(pool)) await markForReanalysis(pool, project, DETECTORS_VERSION);
}

async function run(): Promise<void> {
  const judgeNext = config.SPANREEL_JUDGE
    ? (await import("../jobs/judge.ts")).judging(pool, config, log)
    : null;
  // With two, this thread analyses one batch while Postgres reads or saves the other.
  const analysts = Array.from(
    { length: 2 },
    () => new Job("analysis", 250, log, () => analyseDue(pool, (trace) => analyse(trace, config, log))),
  );
  const jobs = [
    ...analysts,
    new Job("silence", 5000, log, () => markAbandoned(pool)),
    new Job("upgrade", 24 * 3600_000, log, redoOutdated),
    new Job("rates", 5000, log, () => checkRates(pool)),
    new Job("alerts", 1000, log, () =>
      deliverNext(pool, (alert) => postAlert(alert, config.SPANREEL_PUBLIC_URL ?? "")),
    ),
    new Job("retention", 10_000, log, () => deleteExpired(pool)),
    ...(judgeNext ? [new Job("judge", 2000, log, judgeNext)] : []),
  ];
  parentPort?.on("message", async (message) => {
    if (message === "wake") {
      for (const job of analysts) job.wake();
      return;
    }
    await Promise.all(jobs.map((job) => job.stop()));
    await pool.sql.end({ timeout: 5 });
    process.exit();
  });
}

// The first message says why the worker cannot run, or is null.
parentPort?.postMessage(await run().then(() => null, messageOf));

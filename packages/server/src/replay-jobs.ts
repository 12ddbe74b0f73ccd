import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type GoldenSet, loadCase } from "@spanreel/replay/golden/golden-set";
import { driverOf, stepOfModelCall } from "@spanreel/replay/play/baseline";
import type { ParentMessage, ReplaySetup } from "@spanreel/replay/reports/upload";
import { type CaseResult, tally } from "@spanreel/replay/result";
import { packageRoot } from "@spanreel/store/package-root";
import {
  cancelJob,
  createJob,
  forgetOldJobs,
  type Progress,
  reportProgress,
} from "@spanreel/store/records/replay-jobs";
import { saveCases, saveReplay } from "@spanreel/store/records/replays";
import { ingest } from "@spanreel/store/spans/ingest";
import type { Store } from "@spanreel/store/store";
import { messageOf, UserError } from "@spanreel/trace";
import { HttpError } from "./http-error.ts";

export interface ReplayRequest
  extends Pick<ReplaySetup, "model" | "case" | "stepwise" | "judge" | "trials" | "maxCost"> {
  fromModelCall?: number;
}

interface Job {
  progress: Progress;
  child: ChildProcess;
  ended: Promise<void>;
}

const MAX_RUNNING = 3;
const REPORT_MS = 300;
const SERVER_SECRETS = /^(?:DATABASE_URL|SPANREEL_ADMIN_KEY|SPANREEL_OIDC_.*)$/;

/** Replays started from the browser. Each is `spanreel replay` in a child process: the server loads no user's code. */
export class ReplayJobs {
  readonly #store: Store;
  readonly #pricesFile: string | undefined;
  readonly #running = new Set<Job>();

  constructor(store: Store, pricesFile: string | undefined) {
    this.#store = store;
    this.#pricesFile = pricesFile;
  }

  async start(
    project: string,
    set: GoldenSet,
    { fromModelCall, ...request }: ReplayRequest,
  ): Promise<Progress> {
    const fromStep = fromModelCall && (await stepOf(set, request.case ?? "", fromModelCall));
    const setup = { ...request, fromStep };
    const args = ["replay", ...flagsFor(setup, this.#pricesFile), "--", set.folder];
    await forgetOldJobs(this.#store);
    const progress: Progress = { id: randomUUID(), status: "running", done: 0, total: 0, message: null };
    await createJob(this.#store, project, { id: progress.id, set: set.name, setup });
    if (this.#running.size >= MAX_RUNNING) {
      await cancelJob(this.#store, project, progress.id);
      throw new HttpError(
        429,
        `${MAX_RUNNING} replays are running. Wait for one, or cancel it on the Replays page.`,
      );
    }
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !SERVER_SECRETS.test(name)),
    );
    const child = fork(join(packageRoot(), "dist", "cli.js"), args, {
      env,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const report = (): Promise<boolean> => reportProgress(this.#store, project, progress).catch(() => true);
    // The job may be cancelled through any server, which this one learns when it reports.
    const reporting = setInterval(async () => (await report()) || cancel(job), REPORT_MS);
    const ended = this.#follow(project, set.name, setup, child, progress)
      .catch((error) => Object.assign(progress, { status: "error", message: messageOf(error) }))
      .then(async () => {
        clearInterval(reporting);
        await report();
        this.#running.delete(job);
      });
    const job = { progress, child, ended };
    this.#running.add(job);
    return progress;
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#running].map(cancel));
  }

  async #follow(
    project: string,
    set: string,
    setup: ReplaySetup,
    child: ChildProcess,
    progress: Progress,
  ): Promise<void> {
    const cases: Extract<ParentMessage, { result: CaseResult }>[] = [];
    child.on("message", (message: ParentMessage) => {
      if ("total" in message) progress.total = message.total;
      else progress.done = cases.push(message);
    });
    const closed = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
    const [errors] = await Promise.all([child.stderr ? text(child.stderr) : "", closed]);
    if (progress.status === "cancelled") return;
    if (cases.length === 0 || cases.length < progress.total)
      throw new Error(
        errors
          .replace(/^spanreel: /, "")
          .trim()
          .slice(0, 1000) || "The replay ended early.",
      );

    const { id } = progress;
    const results = cases.map(({ result }) => result);
    const report = { tally: tally(results), userCode: results.every(({ userCode }) => userCode), setup };
    for (const { spans } of cases)
      await ingest(this.#store, project, { spans, logs: [] }, { replayId: id, fromFile: true });
    await saveReplay(this.#store, project, {
      id,
      kind: "replay",
      origin: "browser",
      set,
      branch: null,
      commit: null,
      model: setup.model ?? null,
      report,
    });
    await saveCases(
      this.#store,
      project,
      id,
      results.map((result) => ({ candidate: "", result })),
    );
    progress.status = "done";
  }
}

function cancel({ progress, child, ended }: Job): Promise<void> {
  if (progress.status === "running") progress.status = "cancelled";
  child.kill();
  return ended;
}

function flagsFor(
  { stepwise, fromStep, maxCost, ...named }: ReplaySetup,
  prices: string | undefined,
): string[] {
  const flags = Object.entries({ ...named, "from-step": fromStep, "max-cost": maxCost, prices });
  return [
    "--to-parent",
    ...(stepwise ? ["--stepwise"] : []),
    ...flags.flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`)),
  ];
}

async function stepOf(set: GoldenSet, name: string, modelCall: number): Promise<number> {
  const golden = await loadCase(set, name);
  if (!golden.recording) throw new UserError(`The case ${name} has no recording.`);
  return stepOfModelCall(golden.recording, driverOf(golden.agent ? golden : set), modelCall);
}

import { detect } from "@spanreel/detect";
import { judgeRun } from "@spanreel/evaluate";
import { type Model, resolveModel } from "@spanreel/models";
import { claimJudgement, saveJudgement } from "@spanreel/store/analysis/judgements";
import type { Pool } from "@spanreel/store/database";
import { loadTrace } from "@spanreel/store/spans/load";
import { stringifyJson, UserError } from "@spanreel/trace";
import { isPriced } from "@spanreel/trace/derive";
import type { Logger } from "pino";
import type { ServerConfig } from "../config.ts";

export function judgeModelOf({ prices, SPANREEL_JUDGE: name = "" }: ServerConfig): Model {
  const model = resolveModel(name);
  if (!isPriced(model.id, model.provider, prices)) {
    throw new UserError(
      `The judge ${name} has no price, so its spending cannot be capped. Give it one with --prices, 0 if it is free.`,
    );
  }
  return model;
}

/** Gives the work of judging the next sampled run. */
export function judging(pool: Pool, config: ServerConfig, log: Logger): () => Promise<boolean> {
  const { prices, settings, SPANREEL_JUDGE_DAILY_USD: cap } = config;
  const model = judgeModelOf(config);
  return async () => {
    const job = await claimJudgement(pool, cap);
    const run = job && (await loadTrace(pool, job.project, job.traceId, prices, { withoutBlobs: true }))?.run;
    if (!job || !run) return false;
    const before = detect(run, { settings });
    const { diagnosis, costUsd, error } = await judgeRun(model, run, before, {
      prices,
      settings,
      signal: AbortSignal.timeout(120_000),
    });
    const added = {
      findings: diagnosis.findings.filter((finding) => !before.findings.includes(finding)),
      cannotTell: diagnosis.cannotTell.filter((check) => !before.cannotTell.includes(check)),
    };
    if (error) log.warn({ reason: error.message }, "The judge could not be reached");
    if (costUsd === null) log.warn("The judge reported no usage, so it is paused until tomorrow");
    await saveJudgement(pool, job, error ? null : stringifyJson(added), costUsd ?? cap);
    return error === null;
  };
}

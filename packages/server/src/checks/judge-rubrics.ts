import { judgeRubric } from "@spanreel/evaluate";
import type { CheckDefinition } from "@spanreel/replay/checks/check";
import { addJudgeSpending, judgeHasBudget } from "@spanreel/store/analysis/judgements";
import { listChecks } from "@spanreel/store/checks/checks";
import {
  claimRubric,
  countAgainstCap,
  type RubricVerdict,
  saveRubricVerdict,
} from "@spanreel/store/checks/rubric-verdicts";
import type { Pool } from "@spanreel/store/database";
import { loadTrace } from "@spanreel/store/spans/load";
import { type Run, UserError } from "@spanreel/trace";
import type { ServerConfig } from "../config.ts";
import { judgeModelOf } from "../jobs/judge.ts";
import { rubricOf } from "./rubric.ts";

const TIMEOUT_MS = 60_000;

/** Puts one run to the server's judge, and books what that cost. Throws if the judge cannot be reached. */
export async function askJudge(
  pool: Pool,
  config: ServerConfig,
  run: Run,
  rubric: string,
): Promise<RubricVerdict> {
  const options = { prices: config.prices, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const { verdict, reason, costUsd, error } = await judgeRubric(judgeModelOf(config), run, rubric, options);
  await addJudgeSpending(pool, costUsd ?? config.SPANREEL_JUDGE_DAILY_USD);
  if (error) throw new UserError(`The judge could not be reached: ${error.message}`);
  return { verdict, reason };
}

/** Judges the next run that was sampled for a check's rubric. Gives whether there was one. */
export async function judgeNextRubric(pool: Pool, config: ServerConfig): Promise<boolean> {
  const job = await claimRubric(pool);
  if (!job) return false;
  const { project, traceId, checkName, rubricId } = job;
  const check = (await listChecks<CheckDefinition>(pool, project)).find(({ name }) => name === checkName);
  const rubric = check && !check.paused && rubricOf(check);
  // A run past either cap is passed over, so that no backlog eats tomorrow's.
  const mayAsk =
    rubric &&
    rubric.id === rubricId &&
    (await judgeHasBudget(pool, config.SPANREEL_JUDGE_DAILY_USD)) &&
    (await countAgainstCap(pool, project, checkName, check.definition.dailyCap));
  const trace = mayAsk && (await loadTrace(pool, project, traceId, config.prices, { withoutBlobs: true }));
  await saveRubricVerdict(
    pool,
    project,
    job,
    trace ? await askJudge(pool, config, trace.run, rubric.text) : null,
  );
  return true;
}

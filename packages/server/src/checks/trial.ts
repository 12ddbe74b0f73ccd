import type { CheckOutcome, Trial } from "@spanreel/replay/checks/check";
import { excerpt } from "@spanreel/replay/wording";
import { judgeHasBudget } from "@spanreel/store/analysis/judgements";
import { loadTrace } from "@spanreel/store/spans/load";
import { listTraces } from "@spanreel/store/summaries/list";
import { type Run, UserError } from "@spanreel/trace";
import type { Services } from "../services.ts";
import { type Check, Checker } from "./checker.ts";
import { askJudge } from "./judge-rubrics.ts";
import { outcomeOfVerdict, rubricOf } from "./rubric.ts";

/** A trial runs in the server's own process, so it leaves out very large runs, and stops after a while. */
const MOST = { runs: 100, spans: 2000, ms: 10_000, judged: 5, shown: 10 };

/** Applies a check to the latest runs, and stores nothing. Throws if the check breaks on one of them. */
export async function tryCheck(
  services: Services,
  project: string,
  check: Check,
  withJudge: boolean,
): Promise<Trial> {
  const { store, config } = services;
  const { traces } = await listTraces(store, project, {
    filters: { agent: check.definition.agent },
    limit: MOST.runs,
  });
  const [checker, rubric, deadline] = [new Checker(check), rubricOf(check), Date.now() + MOST.ms];
  const trial: Trial = { runs: 0, skipped: 0, pass: 0, fail: 0, "cannot-tell": 0, unjudged: 0, examples: [] };
  const forJudge: Run[] = [];
  for (const { summary } of traces.filter((trace) => trace.summary.spanCount <= MOST.spans)) {
    if (Date.now() > deadline) break;
    const { run } =
      (await loadTrace(store, project, summary.id, config.prices, { withoutBlobs: true })) ?? {};
    if (!run) continue;
    const outcome = checker.apply(
      run,
      summary.findings.filter(({ kind }) => kind !== check.name),
    );
    if (outcome.verdict === "cannot-tell" && outcome.cannotTell.broken)
      throw new UserError(`This check cannot be used. ${outcome.cannotTell.reason}`);
    trial.runs++;
    if (!rubric || outcome.verdict !== "pass") note(trial, run, outcome);
    else if (withJudge && forJudge.length < MOST.judged) forJudge.push(run);
    else trial.unjudged++;
  }

  if (!rubric || forJudge.length === 0) return trial;
  if (!(await judgeHasBudget(store, config.SPANREEL_JUDGE_DAILY_USD)))
    throw new UserError("The judge has spent today's budget, which SPANREEL_JUDGE_DAILY_USD sets.");
  const judge = async (run: Run): Promise<void> =>
    note(trial, run, outcomeOfVerdict(check, run, await askJudge(store, config, run, rubric.text)));
  await Promise.all(forJudge.map(judge));
  return trial;
}

function note(trial: Trial, { id, task }: Run, outcome: CheckOutcome): void {
  trial[outcome.verdict]++;
  if (outcome.verdict === "cannot-tell") trial.lacking ??= outcome.cannotTell.reason;
  if (outcome.verdict === "fail" && trial.examples.length < MOST.shown)
    trial.examples.push({ traceId: id, task: task && excerpt(task), message: outcome.finding.message });
}

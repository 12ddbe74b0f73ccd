import { plural } from "@spanreel/trace";
import { type CaseResult, tally, tellingTrial, VERDICTS, type WordChange } from "../result.ts";
import { percent } from "../wording.ts";
import { uncheckedIn } from "./caveats.ts";

const MAX_PROBLEMS = 5;

/** As `git diff --word-diff` shows them. */
function markWords({ change, text }: WordChange): string {
  return { same: text, removed: `[-${text}-]`, added: `{+${text}+}` }[change];
}

/** Why a case did not pass, a line at a time: its problems, then the first step that differs. */
export function explainCase({ trials, passRate, verdict }: CaseResult): string[] {
  const { problems = [], difference = null } = tellingTrial(trials) ?? {};
  const passes = trials.filter((trial) => trial.verdict === "passed").length;
  const lines = problems
    .slice(0, MAX_PROBLEMS)
    .flatMap(({ message, step, diff }) => [
      ...`${step === null || message.startsWith("Step") ? "" : `Step ${step}: `}${message}`.split("\n"),
      ...(diff ? [`  ${diff.map(markWords).join("").replaceAll("\n", "↵")}`] : []),
    ]);
  if (problems.length > MAX_PROBLEMS) lines.push(`And ${problems.length - MAX_PROBLEMS} more.`);
  if (difference && verdict !== "error") {
    lines.push(`  step ${difference.step} recorded: ${difference.recorded ?? "(the run had ended)"}`);
    lines.push(`  step ${difference.step} replayed: ${difference.replayed ?? "(the run had ended)"}`);
  }
  if (trials.length > 1)
    lines.unshift(
      `Passed ${passes} of ${trials.length} trials (${percent(passRate.low)} to ${percent(passRate.high)}).`,
    );
  return lines;
}

/** "24 cases: 1 failed, 23 passed". */
export function tallyLine(results: readonly CaseResult[]): string {
  const counts = tally(results);
  const parts = VERDICTS.filter((verdict) => counts[verdict] > 0).map(
    (verdict) => `${counts[verdict]} ${verdict}`,
  );
  return `${plural(results.length, "case")}: ${parts.join(", ")}`;
}

/** A case as `--json` prints it: without the steps and ids, so that two replays of one recording print alike. */
export function toJsonLine({ trials, recorded, ...result }: CaseResult): object {
  const { problems = [], difference = null } = tellingTrial(trials) ?? {};
  return {
    ...result,
    problems,
    difference,
    ...uncheckedIn(trials),
    trials: trials.map(({ steps, findings, traceId, problems, difference, unchecked, ...trial }) => trial),
  };
}

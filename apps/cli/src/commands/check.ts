import { type Diagnosis, plural, type Run, stringifyJson, summarize, UserError } from "@spanreel/trace";
import type { Command } from "commander";
import {
  type Analysis,
  type AnalysisFlags,
  detectorsOption,
  loadAnalysis,
  pricesOption,
  settingsOption,
} from "../analysis-options.ts";
import { ExitCode } from "../exit-code.ts";
import type { Scorecard } from "../labels/scorecard.ts";
import { readRunsInThread } from "../reader/read-in-thread.ts";
import { Skipped } from "../reader/skipped.ts";
import { Progress } from "../terminal/progress.ts";
import { formatScores } from "../terminal/scores.ts";
import { formatSummary } from "../terminal/summary.ts";
import { jsonOption, print, printable } from "../terminal/text.ts";

interface Flags extends AnalysisFlags {
  json?: boolean;
  verbose?: boolean;
  judge?: string;
  labels?: string;
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .description("read trace files and print each run's summary, with no server")
    .argument("<file...>", "trace files or folders; - is standard input")
    .addOption(jsonOption())
    .option("--verbose", "also print the checks that could not tell")
    .option("--judge <model>", "ask a model about drift and claims as well")
    .option("--labels <file>", "print each rule's precision and recall on your labels, in place of the runs")
    .addOption(settingsOption())
    .addOption(detectorsOption())
    .addOption(pricesOption())
    .action(async (files: string[], flags: Flags) => {
      process.exitCode = await check(files, flags);
    });
}

async function check(files: string[], flags: Flags): Promise<ExitCode> {
  const analysis = await loadAnalysis(flags);
  const scorecard = flags.labels === undefined ? null : await scorecardFor(flags.labels, analysis);
  const progress = new Progress("Checking");
  const count = { runs: 0, flagged: 0, unchecked: 0, problems: 0, unjudged: 0 };
  const skipped = new Skipped();
  function onProblem(message: string): void {
    count.problems++;
    progress.clear();
    console.error(`spanreel: ${printable(message)}`);
  }

  const runs = readRunsInThread(files, {
    prices: analysis.prices,
    onProgress: (done, total) => progress.update(done, total),
    onProblem,
    onSkipped: (name) => skipped.add(name),
  });
  const diagnose = await diagnoser(analysis, flags.judge);
  for await (const run of runs) {
    const summary = summarize(run, await diagnose(run));
    count.runs++;
    for (const { kind, reason, broken } of summary.cannotTell)
      if (broken) onProblem(`${kind}, on the run ${run.id}: ${reason}`);
    if (summary.cannotTell.some(({ kind }) => kind.startsWith("judged-"))) count.unjudged++;
    if (summary.modes.length > 0) count.flagged++;
    if (summary.unchecked) count.unchecked++;
    if (scorecard) scorecard.add(summary);
    else {
      if (process.stdout.isTTY) progress.clear();
      await print(flags.json ? stringifyJson(summary) : formatSummary(summary, flags));
    }
  }
  progress.clear();
  skipped.tell();

  if (count.runs === 0 && count.problems === 0)
    throw new UserError(`There is no run in ${files.join(", ")}.`);
  if (scorecard && count.runs > 0) await printScores(scorecard, flags);
  const unchecked = count.unchecked > 0 ? `, ${count.unchecked} not checked` : "";
  console.error(`${plural(count.runs, "run")}, ${count.flagged} flagged${unchecked}.`);
  if (flags.judge && count.unjudged > 0)
    console.error(`The judge could not tell on ${count.unjudged} of them. --verbose says why.`);
  if (count.problems > 0) return ExitCode.error;
  return count.flagged > 0 ? ExitCode.failed : ExitCode.ok;
}

async function scorecardFor(path: string, { detectors }: Analysis): Promise<Scorecard> {
  const { readLabels } = await import("../labels/read-labels.ts");
  const { Scorecard } = await import("../labels/scorecard.ts");
  return new Scorecard(await readLabels(path), detectors);
}

async function printScores(scorecard: Scorecard, { json }: Flags): Promise<void> {
  const scores = scorecard.scores();
  await print(json ? scores.map((score) => JSON.stringify(score)).join("\n") : formatScores(scores));
  for (const remark of scorecard.remarks()) console.error(remark);
}

async function diagnoser(
  analysis: Analysis,
  judge?: string,
): Promise<(run: Run) => Diagnosis | Promise<Diagnosis>> {
  const { detect } = await import("@spanreel/detect");
  if (!judge) return (run) => detect(run, analysis);

  const { judgeRun } = await import("@spanreel/evaluate");
  const { resolveModel } = await import("@spanreel/models");
  const model = resolveModel(judge);
  return async (run) => {
    const { diagnosis, error } = await judgeRun(model, run, detect(run, analysis), analysis);
    if (error && error.fault !== "rejected")
      throw new UserError(`The judge cannot be reached: ${error.message}`);
    return diagnosis;
  };
}

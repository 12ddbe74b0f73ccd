import type { Comparison } from "@spanreel/replay/compare/comparison";
import { stringifyJson, UserError } from "@spanreel/trace";
import type { Command } from "commander";
import type { CompareFlags, Contest } from "../candidates.ts";
import { ExitCode, exitWhenWritten } from "../exit-code.ts";
import { share } from "../number-option.ts";
import { commaList, withPlayOptions } from "../replay-options.ts";
import { print } from "../terminal/text.ts";

const repeated = (value: string, before: string[] = []): string[] => [...before, value];

export function compareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("compare candidates case by case; the first is the baseline")
    .argument("[source...]", "golden sets to replay, or trace files. With none, the server's runs")
    .option(
      "--model <model>",
      "repeat it for each. Settings follow a ?, as in anthropic/ID?effort=low",
      repeated,
    )
    .option("--prompt <file>", "repeat it to compare system prompts on one model", repeated)
    .option("--agent-version <version>", "repeat it to compare recorded runs by version", repeated)
    .option("--pair-by <key,key>", "the metadata that pairs recorded runs. Default: their task", commaList)
    .option("--score <name=least>", "what a recorded run must score to pass", repeated)
    .option("--margin <share>", "the drop in pass rate that you would accept, such as 0.05", share);
  withPlayOptions(command).action(async (sources: string[], flags: CompareFlags) =>
    exitWhenWritten(await compareAll(sources, flags)),
  );
}

async function compareAll(sources: string[], flags: CompareFlags): Promise<ExitCode> {
  const { compare } = await import("@spanreel/replay/compare/compare");
  const { comparisonToMarkdown } = await import("@spanreel/replay/reports/markdown");
  const { contestOf } = await import("../candidates.ts");
  const { formatComparison } = await import("../terminal/replay-report.ts");
  const { upload, writeMarkdown } = await import("../publish.ts");

  const contest = await contestOf(sources, flags);
  const [baseline, ...challengers] = contest.candidates;
  if (!baseline) throw new UserError("There is nothing to compare.");
  const comparisons = compare(baseline, challengers, flags.margin);
  for (const comparison of comparisons)
    await print(flags.json ? stringifyJson(comparison) : formatComparison(comparison));
  await writeMarkdown(flags, () => comparisonToMarkdown(comparisons));
  if (contest.finished.length > 0) await upload(flags, contest.finished, comparisons);
  return exitCodeOf(comparisons, contest, flags);
}

function exitCodeOf(comparisons: Comparison[], { finished }: Contest, { margin }: CompareFlags): ExitCode {
  const broken = finished.find(({ result }) => result.verdict === "error");
  if (broken)
    console.error(`spanreel: ${broken.result.case} on ${broken.candidate}: ${broken.result.message}`);
  if (broken || comparisons.some(({ cases }) => cases === 0)) return ExitCode.error;
  if (comparisons.some(({ verdict, noWorse }) => verdict === "worse" || (margin !== undefined && !noWorse)))
    return ExitCode.failed;
  return finished.some(({ result }) => result.verdict === "diverged") ? ExitCode.unproven : ExitCode.ok;
}

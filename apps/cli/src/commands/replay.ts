import type { ParentMessage } from "@spanreel/replay/reports/upload";
import type { CaseResult, Verdict } from "@spanreel/replay/result";
import { stringifyJson } from "@spanreel/trace";
import { type Command, Option } from "commander";
import { ExitCode, exitWhenWritten } from "../exit-code.ts";
import { wholeNumber } from "../number-option.ts";
import type { Finished } from "../publish.ts";
import { readAllRuns } from "../read-runs.ts";
import {
  commaList,
  onlyOption,
  type PlayFlags,
  toReplayOptions,
  withPlayOptions,
} from "../replay-options.ts";
import { Progress } from "../terminal/progress.ts";
import { print, printable } from "../terminal/text.ts";

interface Flags extends PlayFlags {
  model?: string;
  stepwise?: boolean;
  fromStep?: number;
  prompt?: string;
  update?: boolean;
  recordMisses?: string[];
  traces?: string[];
  case?: string;
  only?: Verdict[];
  junit?: string;
  toParent?: boolean;
}

export function replayCommand(program: Command): void {
  const command = program
    .command("replay")
    .description("replay golden sets, and exit with 0 only if every case is passed or known")
    .argument("<dir...>", "golden sets, or folders of them")
    .option("--model <model>", "a live model, in place of the recorded one")
    .option("--stepwise", "give the live model each recorded prefix, and see where it acts otherwise")
    .option(
      "--from-step <k>",
      "use the recorded model before this step, and the live one from it",
      wholeNumber,
    )
    .option("--prompt <file>", "try another system prompt")
    .option("--update", "write the recordings again, and show what changed")
    .option(
      "--record-misses <a,b>",
      "run these read-only tools where the recording lacks a call, and add the result",
      commaList,
    )
    .option("--traces <file...>", "hold these traces to the expectations, and play nothing")
    .option("--case <name>", "only this case")
    .addOption(onlyOption("replay"))
    .option("--junit <file>", "write a JUnit XML report")
    .addOption(new Option("--to-parent", "report to the server that started this process").hideHelp());
  withPlayOptions(command).action(async (folders: string[], flags: Flags) =>
    exitWhenWritten(await gate(folders, flags)),
  );
}

async function gate(folders: string[], flags: Flags): Promise<ExitCode> {
  const { replay } = await import("@spanreel/replay/replay");
  const { readText } = await import("@spanreel/replay/golden/yaml-file");
  const { model, stepwise, fromStep, update, recordMisses, only } = flags;
  const shared = await toReplayOptions(flags);
  const progress = new Progress("Replaying");
  const finished: Finished[] = [];
  const told: Promise<unknown>[] = [];
  const tell = (message: ParentMessage): unknown =>
    flags.toParent && told.push(new Promise((sent) => process.send?.(message, sent)));
  let total = 0;

  const results = await replay(folders, {
    ...shared,
    model,
    stepwise,
    fromStep,
    update,
    recordMisses,
    only,
    cases: flags.case === undefined ? undefined : [flags.case],
    prompt: flags.prompt && (await readText(flags.prompt)).replaceAll("\r\n", "\n").trim(),
    traces: flags.traces && (await readAllRuns(flags.traces, shared.prices)),
    onStart(count): void {
      total = count;
      tell({ total });
    },
    onCase(result, spans): void {
      progress.update(finished.push({ candidate: "", result, spans }), total);
      tell({ result, spans });
    },
  });
  progress.clear();
  if (only && results.length === 0) {
    console.error(`No case is ${only.join(" or ")}.`);
    return ExitCode.ok;
  }
  await (flags.toParent ? Promise.all(told) : report(results, finished, flags));
  return exitCodeOf(results);
}

async function report(results: CaseResult[], finished: Finished[], flags: Flags): Promise<void> {
  const { caveatsOf } = await import("@spanreel/replay/reports/caveats");
  const { tallyLine, toJsonLine } = await import("@spanreel/replay/reports/text");
  const { toJunit } = await import("@spanreel/replay/reports/junit");
  const { toMarkdown } = await import("@spanreel/replay/reports/markdown");
  const { formatResults } = await import("../terminal/replay-report.ts");
  const { upload, writeMarkdown, writeReport } = await import("../publish.ts");
  if (flags.json) {
    for (const result of results) await print(stringifyJson(toJsonLine(result)));
    console.error([...caveatsOf(results).map(printable), tallyLine(results)].join("\n"));
  } else await print(formatResults(results));
  await writeReport(flags.junit, () => toJunit(results));
  await writeMarkdown(flags, () => toMarkdown(results));
  await upload(flags, finished);
}

function exitCodeOf(results: CaseResult[]): ExitCode {
  const has = (...verdicts: string[]): boolean => results.some(({ verdict }) => verdicts.includes(verdict));
  if (has("error")) return ExitCode.error;
  if (has("failed", "flaky")) return ExitCode.failed;
  return has("stale", "diverged") ? ExitCode.unproven : ExitCode.ok;
}

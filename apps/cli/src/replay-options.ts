import type { ReplayOptions } from "@spanreel/replay/play/options";
import { VERDICTS, type Verdict } from "@spanreel/replay/result";
import { type Command, InvalidArgumentError, Option } from "commander";
import {
  type AnalysisFlags,
  detectorsOption,
  loadAnalysis,
  pricesOption,
  settingsOption,
} from "./analysis-options.ts";
import { positiveNumber, wholeNumber } from "./number-option.ts";
import { type ServerFlags, withServer } from "./server-client.ts";
import { jsonOption } from "./terminal/text.ts";

/** The flags that `replay` and `compare` share. */
export interface PlayFlags extends AnalysisFlags, ServerFlags {
  filter?: string;
  trials?: number;
  timeout?: number;
  concurrency?: number;
  maxCost?: number;
  judge?: string;
  liveTools?: string[];
  json?: boolean;
  markdown?: string;
  upload: boolean;
}

export function commaList(text: string, before: string[] = []): string[] {
  return [
    ...before,
    ...text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

export function onlyOption(verb: string): Option {
  const description = `${verb} only the cases that get one of these verdicts with the recorded model, such as stale or failed`;
  return new Option("--only <verdicts>", description).argParser((text, before?: Verdict[]): Verdict[] =>
    commaList(text, before).map((word) => {
      const verdict = VERDICTS.find((known) => known === word);
      if (!verdict)
        throw new InvalidArgumentError(`"${word}" is no verdict. There are: ${VERDICTS.join(", ")}.`);
      return verdict;
    }),
  );
}

export function withPlayOptions(command: Command): Command {
  return withServer(command)
    .option("--filter <text>", "only the cases whose names hold this text, or match it as a glob")
    .option("--trials <n>", "play each case this many times", wholeNumber)
    .option("--timeout <seconds>", "for each trial. Default: 120", positiveNumber)
    .option("--concurrency <n>", "cases at once. Default: 8", wholeNumber)
    .option("--max-cost <usd>", "stop before live calls cost more than this", positiveNumber)
    .option("--judge <model>", "the model that judges rubrics")
    .option("--live-tools <a,b>", "tools that really run", commaList)
    .addOption(jsonOption())
    .option("--markdown <file>", "write a report for a pull request. GITHUB_STEP_SUMMARY gets one too")
    .option("--no-upload", "send nothing to the server")
    .addOption(settingsOption())
    .addOption(detectorsOption())
    .addOption(pricesOption());
}

export async function toReplayOptions(flags: PlayFlags): Promise<ReplayOptions> {
  const { Budget } = await import("@spanreel/replay/play/budget");
  const analysis = await loadAnalysis(flags);
  const { filter, trials, timeout: timeoutSeconds, concurrency, judge, liveTools, maxCost } = flags;
  // Exiting, where a signal would only kill, lets the programs that a set started be ended too.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
  const budget = maxCost === undefined ? undefined : new Budget(maxCost, analysis.prices);
  return { ...analysis, filter, trials, timeoutSeconds, concurrency, judge, liveTools, budget };
}

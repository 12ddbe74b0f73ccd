import { existsSync } from "node:fs";
import { type GoldenSet, loadCase, loadSet, recordingPath } from "@spanreel/replay/golden/golden-set";
import { record, recordCase } from "@spanreel/replay/record";
import { replay } from "@spanreel/replay/replay";
import type { Verdict } from "@spanreel/replay/result";
import { UserError } from "@spanreel/trace";
import { ExitCode } from "./exit-code.ts";
import { type CaseFlags, printCase } from "./terminal/added-case.ts";
import { printable } from "./terminal/text.ts";

export interface RecordFlags extends CaseFlags {
  model?: string;
  timeout?: number;
  only?: Verdict[];
}

/** Records a new task or, given none, the set's cases that need it. Real tools run, so one case at a time. */
export async function recordCases(task: string | undefined, flags: RecordFlags): Promise<ExitCode> {
  const {
    name,
    model,
    asRecorded,
    redactPersonal: redactPersonalData,
    timeout: timeoutSeconds,
    only,
  } = flags;
  const options = { name, model, asRecorded, redactPersonalData, timeoutSeconds };
  const set = await loadSet(flags.set);
  if (task !== undefined) {
    if (only) throw new UserError("--only picks among a set's cases, so it takes no task.");
    printCase(await record(set, task, options), flags);
    return ExitCode.ok;
  }

  if (set.cases.size === 0)
    throw new UserError(
      `${flags.set} has no case yet. Name a task, or add some with \`spanreel golden add\`.`,
    );
  const names = await casesToRecord(set, flags);
  if (names.length === 0)
    console.error(only ? `No case is ${only.join(" or ")}.` : "Every case has a recording.");
  let code: ExitCode = ExitCode.ok;
  for (const wanted of names) {
    try {
      printCase(await recordCase(await loadCase(set, wanted), options), flags);
    } catch (error) {
      if (!UserError.is(error)) throw error;
      console.error(`spanreel: ${printable(`${wanted}: ${error.message}`)}`);
      code = ExitCode.error;
    }
  }
  return code;
}

async function casesToRecord(set: GoldenSet, { name, only }: RecordFlags): Promise<string[]> {
  const names = name === undefined ? [...set.cases.keys()] : [name];
  if (!only)
    return names.filter(
      (candidate) => candidate === name || !existsSync(recordingPath(set.folder, candidate)),
    );
  const results = await replay(set.folder, { cases: names });
  return results.filter(({ verdict }) => only.includes(verdict)).map((result) => result.case);
}

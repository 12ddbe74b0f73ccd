import { existsSync } from "node:fs";
import { relative } from "node:path";
import { createInterface } from "node:readline/promises";
import { type AddedCase, addCase, openSet } from "@spanreel/replay/golden/add-case";
import { addRow, isDataSet, readDataSet } from "@spanreel/replay/golden/data-set";
import type { GoldenSet } from "@spanreel/replay/golden/golden-set";
import { NeedsExpectation, type NewCaseOptions } from "@spanreel/replay/golden/new-case";
import { expectSchema } from "@spanreel/replay/golden/schemas";
import { parseYaml } from "@spanreel/replay/golden/yaml-file";
import { type Run, UserError } from "@spanreel/trace";
import { ExitCode } from "./exit-code.ts";
import { type SourceFlags, sourcesOf } from "./golden-sources.ts";
import { type CaseFlags, printCase } from "./terminal/added-case.ts";
import { printable } from "./terminal/text.ts";

export interface AddFlags extends CaseFlags, SourceFlags {
  agent?: string;
  expect?: string;
}

export async function addCases(sources: string[], flags: AddFlags): Promise<void> {
  if (sources.length === 0 && !flags.incident && !flags.filter && flags.conversation === undefined)
    throw new UserError("Name a trace id, a file, --conversation, --incident or --filter.");
  const { name, asRecorded, redactPersonal: redactPersonalData } = flags;
  const expect = flags.expect === undefined ? undefined : parseYaml(flags.expect, "--expect", expectSchema);
  if (flags.agent && !existsSync(flags.agent.replace(/#.*/, "")))
    throw new UserError(`There is no agent file ${flags.agent}.`);
  const agent = flags.agent && relative(flags.set, flags.agent).replaceAll("\\", "/");
  const areDataSets = await Promise.all(sources.map(isDataSet));
  const rows = (await Promise.all(sources.filter((_, at) => areDataSets[at]).map(readDataSet))).flat();
  if (name !== undefined && rows.length > 0)
    throw new UserError("--name is for one case. Give a data set a `name` column.");

  let set: GoldenSet | undefined;
  const optionsFor = ({ agent: usual }: GoldenSet): NewCaseOptions => ({
    name,
    asRecorded,
    redactPersonalData,
    expect,
    agent: agent === usual ? undefined : agent,
  });
  for (const row of rows) {
    set ??= await openSet(flags.set, agent);
    printCase(await addRow(set, row, optionsFor(set)), flags);
  }
  if (rows.length > 0) console.error(`Next, record them: spanreel record --set ${printable(flags.set)}`);
  for await (const { run, markedWrong } of sourcesOf(
    sources.filter((_, at) => !areDataSets[at]),
    flags,
    complain,
  )) {
    set ??= await openSet(flags.set, agent);
    await addAsking(set, run, { ...optionsFor(set), markedWrong }).then(
      (added) => printCase(added, flags),
      complain,
    );
  }
  if (!set && !process.exitCode) throw new UserError("No run matches.");
}

function complain(problem: unknown): void {
  if (typeof problem !== "string" && !UserError.is(problem)) throw problem;
  const hint = problem instanceof NeedsExpectation ? ". Give it with --expect." : "";
  console.error(`spanreel: ${printable(typeof problem === "string" ? problem : problem.message)}${hint}`);
  process.exitCode = ExitCode.error;
}

async function addAsking(set: GoldenSet, run: Run, options: NewCaseOptions): Promise<AddedCase> {
  try {
    return await addCase(set, run, options);
  } catch (error) {
    if (!(error instanceof NeedsExpectation) || !process.stdin.isTTY) throw error;
    const terminal = createInterface(process.stdin, process.stderr);
    const answer = await terminal
      .question(`${printable(error.message)}\nexpect: `)
      .finally(() => terminal.close());
    if (!answer.trim()) throw error;
    return addAsking(set, run, { ...options, expect: parseYaml(answer, "expect", expectSchema) });
  }
}

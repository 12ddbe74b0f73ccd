import { existsSync } from "node:fs";
import { relative } from "node:path";
import { createInterface } from "node:readline/promises";
import { type AddedCase, addCase, openSet } from "@spanreel/replay/golden/add-case";
import type { GoldenSet } from "@spanreel/replay/golden/golden-set";
import { NeedsExpectation, type NewCaseOptions } from "@spanreel/replay/golden/new-case";
import { expectSchema } from "@spanreel/replay/golden/schemas";
import { parseYaml } from "@spanreel/replay/golden/yaml-file";
import { type Run, UserError } from "@spanreel/trace";
import { deriveRun } from "@spanreel/trace/derive";
import { readRuns } from "@spanreel/trace/files";
import { decodeTraces } from "@spanreel/trace/otlp";
import { ExitCode } from "./exit-code.ts";
import { connectTo, type ServerClient, type ServerFlags } from "./server-client.ts";
import { printable, printResult } from "./terminal/text.ts";

export interface CaseFlags {
  set: string;
  name?: string;
  asRecorded?: boolean;
  redactPersonal?: boolean;
  json?: boolean;
}

export interface AddFlags extends CaseFlags, ServerFlags {
  agent?: string;
  incident?: string;
  filter?: string;
  limit: number;
  expect?: string;
}

interface Source {
  run: Run;
  markedWrong?: string;
}

export async function addCases(sources: string[], flags: AddFlags): Promise<void> {
  if (sources.length === 0 && !flags.incident && !flags.filter)
    throw new UserError("Name a trace id, a file, --incident or --filter.");
  const { name, asRecorded, redactPersonal: redactPersonalData } = flags;
  const expect = flags.expect === undefined ? undefined : parseYaml(flags.expect, "--expect", expectSchema);
  if (flags.agent && !existsSync(flags.agent.replace(/#.*/, "")))
    throw new UserError(`There is no agent file ${flags.agent}.`);
  const agent = flags.agent && relative(flags.set, flags.agent).replaceAll("\\", "/");
  let set: GoldenSet | undefined;

  for await (const { run, markedWrong } of runsOf(sources, flags)) {
    set ??= await openSet(flags.set, agent);
    const options = {
      name,
      asRecorded,
      redactPersonalData,
      expect,
      markedWrong,
      agent: agent === set.agent ? undefined : agent,
    };
    await addAsking(set, run, options).then((added) => printCase(added, flags), complain);
  }
  if (!set && !process.exitCode) throw new UserError("No run matches.");
}

export function printCase(
  { name, path, existed, knownFailure, replaced }: AddedCase,
  flags: CaseFlags,
): void {
  const note = existed ? " is there already" : knownFailure ? " (a known failure)" : "";
  void printResult(flags, { case: name, path, existed, knownFailure, replaced }, `${path}${note}`);
  for (const { kind, placeholder, count } of existed ? [] : replaced)
    console.error(`  Replaced ${kind} with ${placeholder}${count > 1 ? `, ${count} times` : ""}.`);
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

async function* runsOf(sources: string[], flags: AddFlags): AsyncIterable<Source> {
  const ids = sources.filter((source) => /^[\da-f]{32}$/i.test(source) && !existsSync(source));
  const files = sources.filter((source) => !ids.includes(source));
  if (files.length > 0) for await (const run of readRuns(files, { onProblem: complain })) yield { run };

  if (flags.incident || flags.filter) {
    const filters = new URLSearchParams(flags.filter?.replace(/^[^=]*\?/, ""));
    if (flags.incident) filters.set("incident", flags.incident);
    let taken = 0;
    for await (const { id } of connectTo(flags).traces(filters)) {
      ids.push(id);
      if (++taken === flags.limit) break;
    }
  }
  for (const id of ids) yield await fetchRun(connectTo(flags), id);
}

async function fetchRun(server: ServerClient, id: string): Promise<Source> {
  const exported = await server.request("GET", `/traces/${id}/export`);
  const run = deriveRun(decodeTraces(new Uint8Array(await exported.arrayBuffer()), "json").spans, {
    silent: true,
  });
  const { marks } = await server.api<{
    marks: { subject: string; verdict: string; reason: string | null }[];
  }>("GET", `/traces/${id}/annotations`);
  const mark = marks.find(({ subject, verdict }) => subject === "run" && verdict === "wrong");
  return { run, markedWrong: mark && (mark.reason ?? "Marked as wrong.") };
}

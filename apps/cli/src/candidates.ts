import { statSync } from "node:fs";
import { basename } from "node:path";
import { detect } from "@spanreel/detect";
import { listOf } from "@spanreel/detect/wording";
import { resolveModel } from "@spanreel/models";
import {
  type Candidate,
  defaultPassRule,
  describePassRule,
  outcomesOfResults,
  outcomesOfRuns,
  type PassRule,
} from "@spanreel/replay/compare/outcome";
import { findSetFolders } from "@spanreel/replay/golden/golden-set";
import { readText } from "@spanreel/replay/golden/yaml-file";
import { replay } from "@spanreel/replay/replay";
import { type Summary, summarize, UserError } from "@spanreel/trace";
import { loadAnalysis } from "./analysis-options.ts";
import type { Finished } from "./publish.ts";
import { eachRun } from "./read-runs.ts";
import { type PlayFlags, toReplayOptions } from "./replay-options.ts";
import { connectTo } from "./server-client.ts";
import { Progress } from "./terminal/progress.ts";
import { printable } from "./terminal/text.ts";

export interface CompareFlags extends PlayFlags {
  model?: string[];
  prompt?: string[];
  agentVersion?: string[];
  pairBy?: string[];
  score?: string[];
  margin?: number;
}

export interface Contest {
  candidates: Candidate[];
  /** The cases that were replayed for it, if any were. */
  finished: Finished[];
}

export async function contestOf(sources: string[], flags: CompareFlags): Promise<Contest> {
  const [first] = sources;
  const isSet =
    first !== undefined &&
    statSync(first, { throwIfNoEntry: false })?.isDirectory() &&
    (await findSetFolders(first)).length > 0;
  return isSet ? replayed(sources, flags) : { candidates: await recorded(sources, flags), finished: [] };
}

async function replayed(folders: string[], flags: CompareFlags): Promise<Contest> {
  const { model: models = [], prompt: prompts = [] } = flags;
  const sides = models.flatMap((model) =>
    (prompts.length > 0 ? prompts : [undefined]).map((file) => ({ model, file })),
  );
  if (sides.length < 2)
    throw new UserError(
      "Name two candidates or more: repeat --model, or give one --model and repeat --prompt.",
    );
  const options = await toReplayOptions(flags);
  // Before anything is spent on the first.
  for (const model of models.map(resolveModel)) options.budget?.meter(model);
  const texts = new Map(
    await Promise.all(
      prompts.map(async (file) => [file, (await readText(file)).replaceAll("\r\n", "\n").trim()] as const),
    ),
  );

  const contest: Contest = { candidates: [], finished: [] };
  const progress = new Progress("Comparing");
  let total = 0;
  for (const { model, file } of sides) {
    const plain = file && prompts.length > 1 ? `${model} with ${basename(file)}` : model;
    const name = contest.candidates.some((other) => other.name === plain)
      ? `${plain} (${contest.candidates.length + 1})`
      : plain;
    const results = await replay(folders, {
      ...options,
      model,
      prompt: file && texts.get(file),
      onStart(count): void {
        total = count * sides.length;
      },
      onCase: (result, spans) =>
        progress.update(contest.finished.push({ candidate: name, result, spans }), total),
    });
    contest.candidates.push({ name, outcomes: outcomesOfResults(results) });
  }
  progress.clear();
  return contest;
}

async function recorded(files: string[], flags: CompareFlags): Promise<Candidate[]> {
  const { agentVersion, model = [], pairBy = [] } = flags;
  const names = agentVersion ?? model;
  if (names.length < 2)
    throw new UserError("Name two candidates or more: repeat --model, or --agent-version.");
  const summaries =
    files.length > 0 ? await summariesIn(files, flags) : await summariesOnServer(names, flags);
  const sideOf = (summary: Summary): string | null => (agentVersion ? summary.agentVersion : summary.model);

  const sides = names.map((name) => {
    const runs = summaries.filter(
      (summary) => sideOf(summary) === name || sideOf(summary) === withoutProvider(name),
    );
    if (runs.length > 0) return { name, runs };
    const others = [...new Set(summaries.flatMap((summary) => sideOf(summary) ?? []))];
    throw new UserError(
      `No run is of ${name}.${others.length > 0 ? ` There are runs of ${listOf(others, { most: 12 })}.` : ""}`,
    );
  });
  const keys = [
    ...new Set(sides.flatMap(({ runs }) => runs.flatMap(({ metadata }) => Object.keys(metadata)))),
  ];
  const stranger = pairBy.find((key) => !keys.includes(key));
  if (stranger !== undefined)
    throw new UserError(
      `No run has "${stranger}" in its metadata. The keys are: ${printable(listOf(keys, { most: 12 })) || "none"}.`,
    );
  const rule = flags.score ? passRuleOf(flags.score) : defaultPassRule(sides.flatMap(({ runs }) => runs));
  console.error(
    `A run passes with ${describePassRule(rule)}. Runs are paired by ${pairBy.join(" and ") || "their task"}.`,
  );
  return sides.map(({ name, runs }) => ({ name, outcomes: outcomesOfRuns(runs, pairBy, rule) }));
}

function withoutProvider(name: string): string {
  return name.replace(/^(?:anthropic|openai)\//, "");
}

function passRuleOf(scores: string[]): PassRule {
  return new Map(
    scores.map((text) => {
      const [, name = "", least = "0.5"] = /^(.*?)(?:>?=(.*))?$/s.exec(text) ?? [];
      if (!Number.isFinite(Number(least))) throw new UserError(`--score ${text}: write it like reward=1.`);
      return [name, Number(least)];
    }),
  );
}

async function summariesIn(files: string[], flags: CompareFlags): Promise<Summary[]> {
  const analysis = await loadAnalysis(flags);
  const summaries: Summary[] = [];
  for await (const run of eachRun(files, analysis.prices))
    summaries.push(summarize(run, detect(run, analysis)));
  return summaries;
}

async function summariesOnServer(names: string[], flags: CompareFlags): Promise<Summary[]> {
  const summaries = new Map<string, Summary>();
  for (const name of new Set([...names, ...names.map(withoutProvider)])) {
    for await (const summary of connectTo(flags).traces({ [flags.agentVersion ? "version" : "model"]: name }))
      summaries.set(summary.id, summary);
  }
  return [...summaries.values()];
}

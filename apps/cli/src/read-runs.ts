import { type PriceOverrides, type Run, UserError } from "@spanreel/trace";

/** Every run in some files. A verdict on part of them would mislead, so any fault is an error. */
export async function readAllRuns(files: readonly string[], prices?: PriceOverrides): Promise<Run[]> {
  const runs: Run[] = [];
  for await (const run of eachRun(files, prices)) runs.push(run);
  return runs;
}

export async function* eachRun(files: readonly string[], prices?: PriceOverrides): AsyncIterable<Run> {
  const { readRuns } = await import("@spanreel/trace/files");
  const problems: string[] = [];
  yield* readRuns(files, { prices, onProblem: (problem) => problems.push(problem) });
  if (problems.length > 0) throw new UserError(problems.slice(0, 20).join("\n"));
}

import { resolveModel } from "@spanreel/models";
import { loadAgent, memoryTracer, runAgent } from "@spanreel/runtime";
import { UserError } from "@spanreel/trace";
import { type AddedCase, addCase } from "./golden/add-case.ts";
import type { GoldenSet } from "./golden/golden-set.ts";
import type { NewCaseOptions } from "./golden/new-case.ts";
import { hostProgram } from "./play/play-command.ts";

export interface RecordOptions extends NewCaseOptions {
  /** In place of the model that the agent or the program asks for. */
  model?: string;
  timeoutSeconds?: number;
}

/** Makes a case from one live run of a set's agent or command. Its tools really run. */
export async function record(
  set: GoldenSet,
  task: string,
  { model, timeoutSeconds = 600, ...options }: RecordOptions = {},
): Promise<AddedCase> {
  const signal = AbortSignal.timeout(timeoutSeconds * 1000);
  const secrets = [
    process.env.ANTHROPIC_API_KEY,
    process.env.ANTHROPIC_AUTH_TOKEN,
    process.env.OPENAI_API_KEY,
  ].filter((key): key is string => (key?.length ?? 0) >= 8);

  if (set.command) {
    const { run, learnt, program, error } = await hostProgram({
      set,
      task,
      signal,
      modelFor: ({ provider, id }) => resolveModel(model ?? `${provider}/${id}`),
      answerTool: () => null,
    });
    if (error) throw new UserError(`Nothing was recorded. ${error}`);
    return addCase(set, run, { ...options, task, secrets, results: learnt, program });
  }

  if (!set.agent)
    throw new UserError(
      `${set.name}/set.yaml names neither an agent nor a command, so there is nothing to run.`,
    );
  const { config } = await loadAgent(set.agent, set.folder);
  const result = await runAgent(config, task, { model, signal }, { tracer: memoryTracer() });
  if (result.status === "error" || signal.aborted)
    throw new UserError(`Nothing was recorded. ${result.run.statusMessage}`);
  const own = Object.values(config.secrets ?? {}).flatMap((secret) => secret || []);
  const reportedFindings = result.findings.filter(
    ({ kind }) =>
      kind === "judged-drift" || config.detection?.detectors?.some((detector) => detector.kind === kind),
  );
  return addCase(set, { ...result.run, reportedFindings }, { ...options, secrets: [...secrets, ...own] });
}

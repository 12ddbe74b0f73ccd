import { loadAgent, memoryTracer, runAgent } from "@spanreel/runtime";
import { blankRun, type JsonObject, type Run, UserError } from "@spanreel/trace";
import { Gate } from "./gate/gate.ts";
import { hostProgram, NO_MODEL_CALL } from "./gate/host.ts";
import { runThrough } from "./gate/program-run.ts";
import { RecordDirector } from "./gate/record-director.ts";
import { type AddedCase, addCase, addRecording } from "./golden/add-case.ts";
import { type GoldenCase, type GoldenSet, tasksOf } from "./golden/golden-set.ts";
import type { NewCaseOptions } from "./golden/new-case.ts";
import { stepsOf } from "./golden/recorded-run.ts";
import { Masks } from "./masks/masks.ts";
import { UserTurns } from "./play/user-turns.ts";

export interface RecordOptions extends NewCaseOptions {
  /** In place of the model that the agent or the program asks for. */
  model?: string;
  timeoutSeconds?: number;
}

type Asked = Pick<GoldenCase, "set" | "name" | "agent" | "task" | "turns" | "recording"> & {
  metadata?: JsonObject;
};
type Taken = { run: Run } & NewCaseOptions;

const DEFAULT_TIMEOUT_SECONDS = 600;

/** Makes a case from one live run of a set's agent or command. Its tools really run. */
export async function record(set: GoldenSet, task: string, options: RecordOptions = {}): Promise<AddedCase> {
  const { run, ...taken } = await runLive(
    { set, task, name: options.name ?? "", agent: set.agent, recording: null },
    options,
  );
  return addCase(set, run, { ...options, ...taken });
}

/** Gives a case that is there already a new recording, in the same way. */
export async function recordCase(golden: GoldenCase, options: RecordOptions = {}): Promise<AddedCase> {
  const { run, ...taken } = withRecordedIds(await runLive(golden, options), golden);
  return addRecording(golden, run, { ...options, ...taken });
}

/** The case's expectations may name an id that a tool gave, so each fresh one goes by the name that it had before. */
function withRecordedIds(taken: Taken, { set, recording }: GoldenCase): Taken {
  if (!recording) return taken;
  const masks = new Masks(set.volatile);
  const earlier = stepsOf(recording).filter((step) => step.type === "tool");
  for (const { name, result } of taken.run.steps.filter((step) => step.type === "tool")) {
    const at = earlier.findIndex(
      (was) => was.name === name && masks.areAlike(was.result ?? "", result ?? ""),
    );
    if (at >= 0) masks.compare(earlier.splice(at, 1)[0]?.result ?? "", result ?? "");
  }
  return masks.toRecorded(taken);
}

async function runLive(
  asked: Asked,
  { model, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: RecordOptions,
): Promise<Taken> {
  const signal = AbortSignal.timeout(timeoutSeconds * 1000);
  const taken = await (asked.set.command ? runProgram : runOwnAgent)(asked, model, signal);
  const { ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, OPENAI_API_KEY } = process.env;
  const keys = [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, OPENAI_API_KEY].filter(
    (key): key is string => (key?.length ?? 0) >= 8,
  );
  return { ...taken, tasks: tasksOf(asked), secrets: [...keys, ...(taken.secrets ?? [])] };
}

async function runProgram(asked: Asked, model: string | undefined, signal: AbortSignal): Promise<Taken> {
  const { set, name, metadata } = asked;
  const [tasks, history] = [tasksOf(asked), asked.recording?.history ?? []];
  const gate = new Gate(tasks, history);
  const director = new RecordDirector(gate.log, model, signal);
  const { crash, learnt } = await hostProgram({
    set,
    name,
    tasks,
    metadata,
    gate,
    director,
    answerTool: () => null,
    signal,
  });
  const error = director.error ?? crash ?? (gate.log.exchanges.length === 0 ? NO_MODEL_CALL : null);
  if (error) throw new UserError(`Nothing was recorded. ${error}`);
  const { run, program } = runThrough(gate, { agent: set.name, tasks, crash });
  return { run: { ...run, history }, program, results: learnt };
}

async function runOwnAgent(asked: Asked, model: string | undefined, signal: AbortSignal): Promise<Taken> {
  const { set, agent, task, recording } = asked;
  if (!agent)
    throw new UserError(
      `${set.name}/set.yaml names neither an agent nor a command, so there is nothing to run.`,
    );
  const { config } = await loadAgent(agent, set.folder);
  const turns = new UserTurns(blankRun(), asked, { isOnScript: false });
  const harness = { tracer: memoryTracer(), userTurn: turns.next.bind(turns) };
  const result = await runAgent(config, task, { model, signal, history: recording?.history }, harness);
  if (result.status === "error" || signal.aborted)
    throw new UserError(`Nothing was recorded. ${result.run.statusMessage}`);
  const reportedFindings = result.findings.filter(
    ({ kind }) =>
      kind === "judged-drift" || config.detection?.detectors?.some((detector) => detector.kind === kind),
  );
  return {
    run: { ...result.run, steps: turns.mark(result.run.steps), reportedFindings },
    secrets: Object.values(config.secrets ?? {}).flatMap((secret) => secret || []),
  };
}

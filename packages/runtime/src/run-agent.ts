import { resolveModel, type Turn, userTurn } from "@spanreel/models";
import {
  type Diagnosis,
  type Finding,
  messageOf,
  type Run,
  type Summary,
  summarize,
  UserError,
} from "@spanreel/trace";
import type { AgentConfig, RunOptions } from "./config.ts";
import type { Dialogue } from "./dialogue.ts";
import { type Ending, Halt } from "./halt.ts";
import type { Harness } from "./harness.ts";
import { startDeadline } from "./limits.ts";
import { loop } from "./loop.ts";
import { throughAnswerCache } from "./memory/cached-run.ts";
import { recallFor, rememberRun, withRecalled } from "./memory/lessons.ts";
import { modelOf } from "./model-call.ts";
import { offerOwnTools } from "./own-tools/own-tools.ts";
import { runPlanned } from "./planner/planner.ts";
import { RunState } from "./run-state.ts";
import { systemPromptOf } from "./system-prompt.ts";
import { silentTracer } from "./telemetry/memory-tracer.ts";
import { tracerFor } from "./telemetry/otel-tracer.ts";
import { rootAttributes, startAttributes } from "./telemetry/run-spans.ts";
import type { Tool } from "./tools/tool.ts";
import { Watcher } from "./watch/watcher.ts";

/** Narrow it by `status`. Only a mistake in the agent's set-up is thrown. */
export type RunResult = Ending & {
  /** The last reply that called no tool. Unless the status is `ok`, it was not accepted. */
  answer: string | null;
  traceId: string;
  findings: Finding[];
  summary: Summary;
  run: Run;
  /** The conversation so far, to pass as the next run's `history`. */
  messages: Turn[];
};

export async function runAgent(
  config: AgentConfig,
  task: string,
  options: RunOptions = {},
  harness: Harness = {},
  created: Tool[] = [],
): Promise<RunResult> {
  if (typeof task !== "string" || (task.trim() === "" && !harness.passive))
    throw new UserError("A run needs a task, in words.");
  const named = options.model ?? config.model ?? null;
  const model = typeof named === "string" ? resolveModel(named) : named;
  const cached = await throughAnswerCache({ config, options, harness, created, model }, task);
  const state = new RunState(cached.setup);
  modelOf(state);
  const { run, journal } = state;
  const checklist = offerOwnTools(state);
  const watcher = new Watcher(state, checklist);
  const memory = harness.execute ? undefined : config.memory;
  const recalled = harness.recalled ?? (await recallFor(memory, task));

  const tracer =
    harness.tracer ?? (config.telemetry === false ? silentTracer() : await tracerFor(config.telemetry ?? {}));
  const { span: root, startedAt } = journal.open({ child: tracer.start }, `invoke_agent ${config.name}`);
  Object.assign(run, { id: root.traceId, startedAt });
  journal.note(
    root,
    "start",
    { type: "user", text: task, ...(recalled && { recalled }) },
    startAttributes(state, task),
  );

  const request = withRecalled(checklist ? `${task}\n\n${checklist.handOut()}` : task, recalled);
  const dialogue: Dialogue = {
    system: systemPromptOf(state),
    messages: [...(options.history ?? []), userTurn(request)],
    isFinal: true,
  };
  const endDeadline = startDeadline(state);
  const ending = await (config.planner ? runPlanned : loop)(state, watcher, dialogue, root).then(
    (): Ending => ({ status: "ok" }),
    (error: unknown) => endingOf(state, error),
  );
  endDeadline();

  run.status = ending.status;
  if (ending.status !== "ok") run.statusMessage = ending.message;
  if (ending.status === "stopped") run.stopReason = ending.stopReason;
  run.endedAt = state.clock.now();
  // Nothing in a passive run acts on findings, and the replay that started it makes its own diagnosis.
  const diagnosis: Diagnosis = harness.passive ? { findings: [], cannotTell: [] } : watcher.diagnose();
  const error = ending.status === "error" ? (journal.writer.text(ending.message) ?? "error") : null;
  journal.end(
    root,
    rootAttributes(state, [...diagnosis.findings, ...(diagnosis.shadowFindings ?? [])]),
    error,
    run.endedAt,
  );
  cached.end(state, diagnosis);
  await rememberRun(memory, run);

  const summary = summarize(run, diagnosis);
  return {
    ...ending,
    answer: run.answer,
    traceId: run.id,
    findings: diagnosis.findings,
    summary,
    run,
    messages: dialogue.messages,
  };
}

function endingOf(state: RunState, thrown: unknown): Ending {
  const error = state.aborted ?? thrown;
  return Halt.is(error)
    ? error.ending
    : { status: "error", error, message: state.scrubber.text(messageOf(error)) };
}

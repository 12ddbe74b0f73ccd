import { effectOf } from "@spanreel/detect";
import type { Model } from "@spanreel/models";
import {
  type Agent,
  type AgentConfig,
  type Harness,
  memoryTracer,
  runAgent,
  type Tool,
  type ToolContext,
  type ToolResult,
} from "@spanreel/runtime";
import { systemClock } from "@spanreel/runtime/clock";
import { type RequestedCall, type Run, type ToolDefinition, UserError } from "@spanreel/trace";
import { holdsPlaceholder } from "@spanreel/trace/redact/placeholder";
import { callKey } from "../expect/match-call.ts";
import type { RecordedResult } from "../golden/recording.ts";
import { answerOf } from "./answer.ts";
import { outerSteps } from "./inner-steps.ts";
import type { Played, Staging } from "./options.ts";
import { RecordedTools, toRecorded } from "./recorded-tools.ts";
import { endOf } from "./stand-in.ts";
import { UserTurns } from "./user-turns.ts";

/** Plays a case on the production loop: the user's agent or, given none, the recorded prompt and tools. */
export async function playAgent(agent: Agent | null, whole: Staging): Promise<Played> {
  const staging = { ...whole, baseline: { ...whole.baseline, steps: outerSteps(whole.baseline.steps) } };
  const { golden, baseline, model, masks, options, signal } = staging;
  const config = agent ? replayable(agent.config, staging) : builtIn(staging);
  const tools = new RecordedTools(resultsOf(staging), golden);
  const learnt: RecordedResult[] = [];
  const tracer = memoryTracer();
  const [first] = baseline.steps;
  const turns = new UserTurns(baseline, golden, model);
  const keysOf = (type: "tool" | "guard"): Set<string> =>
    new Set(
      baseline.steps.flatMap((step) => (step.type === type ? callKey(step, golden.ignoreArguments) : [])),
    );
  const [made, objectedTo] = [keysOf("tool"), keysOf("guard")];

  const harness: Harness = {
    isRedacted(call): boolean {
      const key = callKey(call, golden.ignoreArguments);
      return holdsPlaceholder(key) && made.has(key) && !objectedTo.has(key);
    },
    tracer,
    passive: !agent,
    clock: { ...systemClock(), sleep: async () => {} },
    recalled: first?.type === "user" ? first.recalled : undefined,
    judgeModel: model,
    userTurn: (run, answered) => turns.next(run, answered),
    async execute(call, context, real): Promise<ToolResult> {
      if (options.liveTools?.includes(call.name) || golden.set.liveTools?.includes(call.name)) return real();
      const answer = tools.answer(call);
      if (answer === "unanswered" && model.isOnScript) throw endOf(baseline);
      if (answer && answer !== "unanswered") {
        if (agent && answer.errorClass === null) offerCreated(call, context, baseline);
        return answer;
      }
      if (!options.recordMisses?.includes(call.name)) return tools.miss(call);
      const result = await real();
      learnt.push(toRecorded(call, result));
      return result;
    },
  };
  // Whoever answers, the conversation is over once the user has had the recording's last word.
  const speaker: Model = {
    provider: model.provider,
    id: model.id,
    complete: (request) => (turns.isOver ? Promise.reject(endOf(baseline)) : model.complete(request)),
  };
  const { scope, expectedItems } = baseline.declared;
  const runOptions = {
    model: speaker,
    signal,
    expectedItems,
    history: baseline.history,
    scope: scopeOfRun(scope, config),
  };
  const result = await runAgent(config, golden.task, runOptions, harness);

  const wasRecordedError = baseline.status === "error" && model.isOnScript && !options.stepwise;
  const error = result.status === "error" && !wasRecordedError ? result.message : null;
  return {
    run: {
      ...result.run,
      steps: turns.mark(result.run.steps),
      answer: agent && result.run.answer !== null ? result.run.answer : answerOf(result.run.steps),
    },
    masks,
    spans: tracer.spans,
    misses: tools.misses,
    learnt,
    departures: model.departures,
    error,
    detectors: config.detection?.detectors ?? [],
  };
}

/** The user's agent, less all that would reach outside the replay. */
function replayable(config: AgentConfig, { baseline, options }: Staging): AgentConfig {
  const refused = new Set(
    baseline.steps.flatMap((step) =>
      step.type === "guard" && step.rule === "approval" ? callKey(step) : [],
    ),
  );
  for (const name of options.recordMisses ?? []) {
    const tool = config.tools?.find((candidate) => candidate.name === name);
    if (tool && effectOf(tool) !== "read")
      throw new UserError(`--record-misses takes only read-only tools, and ${name} is not one.`);
  }
  return {
    ...config,
    system: options.prompt ?? config.system,
    prices: { ...config.prices, ...options.prices },
    approve: config.approve && ((call): boolean => !refused.has(callKey(call))),
    telemetry: { ...(config.telemetry || {}), captureContent: true },
  };
}

function builtIn({ baseline, golden, options }: Staging): AgentConfig {
  const calls = baseline.steps.filter((step) => step.type === "model");
  const recorded = new Map(calls.flatMap((call) => call.tools ?? []).map((tool) => [tool.name, tool]));
  const asked = calls.flatMap((call) => (call.tools ? [] : call.calls));
  for (const { name } of asked)
    if (!recorded.has(name)) recorded.set(name, { name, description: null, parameters: null });
  return {
    name: baseline.agent ?? golden.set.name,
    system: options.prompt ?? calls[0]?.system ?? undefined,
    tools: [...recorded.values()].map(standInTool),
    detection: { settings: baseline.declared.settings },
    prices: options.prices,
  };
}

function standInTool(definition: ToolDefinition): Tool {
  return {
    ...definition,
    execute(): never {
      throw new Error(`${definition.name} is known only from a recording, and cannot run.`);
    },
  };
}

/** The recorded scope was the agent's with the run's laid over it. What the agent sets now is the agent's to change. */
function scopeOfRun(scope: Run["declared"]["scope"], config: AgentConfig): Run["declared"]["scope"] {
  return scope && { ...scope, ...config.scope };
}

function resultsOf({ baseline, golden }: Staging): RecordedResult[] {
  const { steps: all = [], results = [] } = golden.recording ?? {};
  const steps = all.filter(({ agent }) => agent === undefined);
  const lastModelCall = steps.findLastIndex(({ type }) => type === "model");
  const unseen = steps.filter(
    (step, at): step is RecordedResult =>
      step.type === "tool" && (step.caller === "tool" || (step.outcome === "unknown" && at > lastModelCall)),
  );
  return [...baseline.steps.filter((step) => step.type === "tool"), ...unseen, ...results];
}

/** A tool that makes tools does not run in a replay, so the one that it made is taken from the recording. */
function offerCreated({ arguments: args }: RequestedCall, context: ToolContext, { steps }: Run): void {
  const { name } = Object(args);
  if (typeof name !== "string" || context.tools.some((tool) => tool.name === name)) return;
  const offers = steps.flatMap((step) => (step.type === "model" && !step.subAgent ? [step.tools ?? []] : []));
  const made = offers.at(-1)?.find((tool) => tool.name === name);
  if (made && !offers[0]?.some((tool) => tool.name === name)) context.addTool(standInTool(made));
}

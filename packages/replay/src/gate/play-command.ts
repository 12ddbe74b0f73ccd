import { detect } from "@spanreel/detect";
import { listOf } from "@spanreel/detect/wording";
import { isAttempt, type RequestedCall, type Run, UserError } from "@spanreel/trace";
import { createRedactor } from "@spanreel/trace/redact";
import { type GoldenCase, tasksOf } from "../golden/golden-set.ts";
import { stepsOf } from "../golden/recorded-run.ts";
import type { Played, Staging } from "../play/options.ts";
import { PromptChanges } from "../play/prompt-changes.ts";
import { RecordedTools } from "../play/recorded-tools.ts";
import { Gate } from "./gate.ts";
import { hostProgram, NO_MODEL_CALL } from "./host.ts";
import { Passage } from "./passage.ts";
import { runThrough } from "./program-run.ts";
import { ReplayDirector } from "./replay-director.ts";
import { isAnotherAgent, routesIn } from "./routes.ts";
import { type Line, scriptOf } from "./script.ts";

/** Plays a case on a set's own program. `others` are the set's recordings, whose handoffs a live model may choose. */
export async function playCommand(staging: Staging, others: readonly Line[][]): Promise<Played> {
  const { golden, baseline, model, masks, options, signal } = staging;
  const { set, recording } = golden;
  const liveTools = [...(set.liveTools ?? []), ...(options.liveTools ?? [])];
  if (!set.runsRealTools) refuseUnaskedTools(golden, liveTools);

  // What a guarded tool itself returned is better than what the model was shown of it.
  const exact = recording?.results ?? [];
  const shown = baseline.steps
    .filter((step) => step.type === "tool")
    .filter((step) => !exact.some(({ name }) => name === step.name));
  const tools = new RecordedTools([...exact, ...shown], golden);
  const tasks = tasksOf(golden);
  const gate = new Gate(tasks, baseline.history, options.prices);
  const script = scriptOf(baseline.steps, recording?.turns !== undefined);
  const passage = new Passage({
    golden,
    baseline,
    liveTools,
    routes: routesIn([script, ...others]),
    guarded: gate.guarded,
    innocentCalls: (): RequestedCall[] => innocentCallsOf(baseline, golden),
  });
  const changes = new PromptChanges(golden, "command", masks);
  const director = new ReplayDirector({ ...staging, gate, script, passage, tools, changes });

  const { crash } = await hostProgram({
    set,
    name: golden.name,
    tasks,
    metadata: golden.metadata,
    gate,
    signal,
    director,
    answerTool(asked) {
      if (liveTools.includes(asked.name)) return null;
      director.toolsNotRun.add(asked.name);
      const call = masks.toRecorded(asked);
      const answer = tools.answer(call);
      return answer && answer !== "unanswered" ? masks.toFresh(answer) : tools.miss(call);
    },
  });

  const { wasRefused, wasStopped, ending, change } = director;
  const wasEnded = wasRefused || gate.stopped.aborted;
  // A run that was recorded as a crash is replayed as one.
  const isExcused =
    wasEnded || (baseline.status === "error" && !model.isLive && gate.log.exchanges.length > 0);
  const { run, spans, program } = runThrough(gate, {
    agent: set.name,
    tasks,
    crash: wasEnded ? null : crash,
    ending,
    masks,
  });
  const redactor = createRedactor();
  return {
    run,
    program,
    spans: spans.map((span) => redactor.span(span)),
    misses: tools.misses,
    learnt: [],
    departures: model.departures,
    toolsNotRun: [...director.toolsNotRun].sort(),
    wasStopped,
    change,
    hint: handoffHint(script, director.toolsNotRun),
    masks,
    error:
      director.error ??
      (isExcused ? null : (crash ?? (gate.log.exchanges.length === 0 ? NO_MODEL_CALL : null))),
    detectors: [],
  };
}

/** The gate keeps a tool from running by keeping the model's call of it from the program, so there has to be one. */
function refuseUnaskedTools({ recording }: GoldenCase, liveTools: readonly string[]): void {
  const steps = recording ? stepsOf(recording) : [];
  const asked = new Set(
    steps.flatMap((step) => (step.type === "model" ? step.calls.map(({ name }) => name) : [])),
  );
  const unasked = steps
    .filter(isAttempt)
    .filter((step) => !asked.has(step.name) && !liveTools.includes(step.name) && !("handoff" in step));
  if (unasked.length === 0) return;
  throw new UserError(
    `The recording shows ${listOf([...new Set(unasked.map(({ name }) => name))])} running with no tool call from the model, so the gate cannot keep that from running again. To let it run, name it in \`liveTools\`.`,
  );
}

function innocentCallsOf(baseline: Run, { set: { settings } }: GoldenCase): RequestedCall[] {
  const evidence = new Set(detect(baseline, { settings }).findings.flatMap(({ steps }) => steps));
  return baseline.steps.filter((_, at) => !evidence.has(at)).filter(isAttempt);
}

function handoffHint(script: readonly Line[], answered: ReadonlySet<string>): string | undefined {
  for (const { step, next } of script) {
    const call = step.calls.find(
      (made) => answered.has(made.name) && next.some((line) => isAnotherAgent(made, step, line.step)),
    );
    if (call)
      return `Another agent follows ${call.name}, which the gate answered, since it cannot tell that the call is harmless. If it is, name it in \`handoffs\`.`;
  }
  return undefined;
}

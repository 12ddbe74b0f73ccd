import type { Ending } from "@spanreel/runtime";
import { blankRun, type Run, type Span, totalsOf } from "@spanreel/trace";
import type { ProgramTraffic } from "../golden/recording.ts";
import { Masks } from "../masks/masks.ts";
import { answerOf } from "../play/answer.ts";
import { nested } from "../play/inner-steps.ts";
import { stepsOfExchanges } from "./exchange-steps.ts";
import type { Gate } from "./gate.ts";
import { traceOfSteps } from "./trace-of-steps.ts";

export interface Outcome {
  agent: string;
  tasks: readonly string[];
  crash: string | null;
  ending?: Ending;
  masks?: Masks;
}

/** What passed through the gate, as a run. Fresh ids are given back as the recorded ones that they stood for. */
export function runThrough(
  gate: Gate,
  { agent, tasks, crash, ending, masks = new Masks() }: Outcome,
): { run: Run; spans: Span[]; program: ProgramTraffic } {
  const { exchanges } = gate.log;
  const listed = stepsOfExchanges(exchanges, tasks.length > 1);
  // Tool definitions keep their identity, by which a hidden round is known.
  const restored = listed.map((step) =>
    step.type === "model"
      ? { ...masks.toRecorded({ ...step, tools: null }), tools: step.tools }
      : masks.toRecorded(step),
  );
  const ordered = nested(restored);
  const { traceId, spans, steps } = traceOfSteps(agent, ordered, crash);

  const kept = new Map(exchanges.map(({ step, kept: reply }) => [step.spanId, reply]));
  const replies = ordered
    .filter(({ type }) => type === "model")
    .flatMap(({ spanId }, at) => {
      const reply = kept.get(spanId);
      return reply ? [[at + 1, reply]] : [];
    });
  const stop = ending?.status === "stopped" ? ending : undefined;
  const run: Run = {
    ...blankRun(),
    ...totalsOf(steps),
    id: traceId,
    agent,
    status: stop ? "stopped" : crash === null ? "ok" : "error",
    stopReason: stop?.stopReason ?? null,
    statusMessage: stop?.message ?? crash,
    model: steps.find((step) => step.type === "model")?.model ?? null,
    startedAt: exchanges[0]?.step.startedAt ?? null,
    endedAt: exchanges.at(-1)?.step.endedAt ?? null,
    spanCount: spans.length,
    task: steps.find((step) => step.type === "user")?.text ?? null,
    answer: answerOf(steps),
    steps,
  };
  return {
    run,
    spans,
    program: masks.toRecorded({ shown: gate.shown.sort(), replies: Object.fromEntries(replies) }),
  };
}

import { setTimeout } from "node:timers/promises";
import type { Play } from "@spanreel/demo/play";
import type { Model } from "@spanreel/models";
import { memoryTracer, runAgent } from "@spanreel/runtime";
import type { Span } from "@spanreel/trace";

/** What a scripted model is made to take, since it answers at once. */
const PACE = { firstTokenMs: 350, msPerInputToken: 0.8, msPerOutputToken: 18 };

/** Runs agents on the real loop with a clock that is set back, and hands over each run's spans. */
export function inThePast(onTrace: (spans: Span[]) => unknown): Play {
  return async (config, task, options, daysAgo) => {
    let origin = Date.now() - daysAgo * 86_400_000 - performance.now();
    const clock = {
      now: (): number => Math.round(origin + performance.now()),
      sleep: (ms: number, signal: AbortSignal): Promise<void> => setTimeout(ms, undefined, { signal }),
    };
    const model: Model = {
      ...options.model,
      async complete(request): ReturnType<Model["complete"]> {
        const reply = await options.model.complete(request);
        const { inputTokens = 0, outputTokens = 0 } = reply.usage ?? {};
        origin +=
          PACE.firstTokenMs + inputTokens * PACE.msPerInputToken + outputTokens * PACE.msPerOutputToken;
        return reply;
      },
    };
    const tracer = memoryTracer();
    const result = await runAgent(config, task, { ...options, model }, { clock, tracer });
    onTrace(tracer.spans);
    return result;
  };
}

import { Halt, halt } from "./halt.ts";
import type { RunState } from "./run-state.ts";
import { warn } from "./warn.ts";

const DEFAULT_ITERATIONS = 50;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Stops the run when its time is up, whatever it is waiting for. Gives a function that calls that off. */
export function startDeadline(state: RunState): () => void {
  const { seconds } = state.config.limits ?? {};
  if (seconds === undefined || state.harness.passive) return () => {};
  const message = `The run reached its limit of ${seconds} s.`;
  const stop = (): void => state.abort(new Halt({ status: "stopped", stopReason: "limit", message }));
  const timer = setTimeout(stop, Math.min(seconds * 1000, LONGEST_TIMER_MS));
  return () => clearTimeout(timer);
}

export function checkLimits(state: RunState): void {
  state.throwIfAborted();
  const { config, run, iterations, harness } = state;
  if (harness.passive) return;
  const { iterations: most = DEFAULT_ITERATIONS, tokens, costUsd } = config.limits ?? {};
  if (iterations >= most) halt("limit", `The run reached its limit of ${most} iterations.`);
  if (tokens === undefined && costUsd === undefined) return;

  // The run's totals are null once one call's are unknown, but what is known still counts against a limit.
  const calls = run.steps.filter((step) => step.type === "model");
  const used = calls.reduce(
    (sum, { usage }) => sum + (usage ? usage.inputTokens + usage.outputTokens : 0),
    0,
  );
  const spent = calls.reduce((sum, call) => sum + (call.costUsd ?? 0), 0);
  if (tokens !== undefined && used >= tokens)
    halt("limit", `The run used ${used} tokens, and its limit is ${tokens}.`);
  if (costUsd !== undefined && spent >= costUsd)
    halt("limit", `The run cost $${spent.toFixed(4)}, and its limit is $${costUsd}.`);
  if (costUsd !== undefined && calls.length > 0 && run.costUsd === null) {
    warn(
      `The cost limit of ${config.name} cannot hold, since ${run.model} has no price. Give one in \`prices\`.`,
    );
  }
}

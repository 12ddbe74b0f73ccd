// A client that traces itself, as Anthropic's does, cannot see the spans of a framework that is traced through
// callbacks, as LangChain is. Each model call then arrives twice: in the framework's trace, and as a stray trace
// of its own. Only the provider's id for the reply ties the two together.
import type { Run } from "./run.ts";
import type { ModelCall } from "./step.ts";

/** A local server may number its replies, and a number that short would match by chance. */
const SHORTEST_ID = 16;

/** For a run that is nothing but one call as a client saw it, the key by which another trace may report it. */
export function strayKeyOf(run: Run): string | null {
  const calls = run.steps.filter((step) => step.type === "model");
  const [call] = calls;
  const ranTools = run.steps.some((step) => step.type === "tool" && step.spanId !== call?.spanId);
  return call?.response?.seenBy === "client" && calls.length === 1 && !ranTools ? keyOf(call) : null;
}

/** The keys of the calls that only a framework reports in this run. */
export function wrappedKeysOf(run: Run): string[] {
  return run.steps.flatMap((step) =>
    step.type === "model" && step.response?.seenBy === "framework" ? (keyOf(step) ?? []) : [],
  );
}

/** The runs, less those that only repeat a call of another. Those that might do so come last. */
export function* withoutStrays(runs: Iterable<Run>): Generator<Run> {
  const wrapped = new Set<string | null>();
  const held: Run[] = [];
  for (const run of runs) {
    for (const key of wrappedKeysOf(run)) wrapped.add(key);
    if (strayKeyOf(run) === null) yield run;
    else held.push(run);
  }
  yield* held.filter((run) => !wrapped.has(strayKeyOf(run)));
}

function keyOf({ response }: ModelCall): string | null {
  return response && /^[\w.:-]{0,200}$/.test(response.id) && response.id.length >= SHORTEST_ID
    ? response.id
    : null;
}

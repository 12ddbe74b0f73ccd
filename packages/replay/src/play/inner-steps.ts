import { groupBy, type Step } from "@spanreel/trace";
import { signatureOf } from "../align.ts";

// Some steps happen inside another: a sub-agent's inside the tool call that ran it, and a provider's own tools inside
// a model call. Where a replay answers the outer step from the recording, the inner ones come with it.

/** A call by the planner, the healer or the judge, which is no part of the conversation. */
export function isHelper({ type, subAgent, spanId }: Step): boolean {
  return type === "model" && subAgent?.spanId === spanId;
}

export function isOfSubAgent(step: Step): boolean {
  return step.subAgent !== null && !isHelper(step);
}

export function isOfProvider(step: Step): boolean {
  return step.type === "tool" && step.caller === "provider";
}

/** The steps that the agent's own loop makes. */
export function outerSteps(steps: readonly Step[]): Step[] {
  return steps.filter((step) => !isOfSubAgent(step) && !isOfProvider(step));
}

/** Puts each sub-agent's steps straight after the call that ran it. A trace may have them after all of a reply's calls. */
export function nested(steps: readonly Step[]): Step[] {
  const calls = new Set(steps.flatMap((step) => (step.type === "tool" ? step.spanId : [])));
  const under = groupBy(steps, ({ subAgent }) =>
    calls.has(subAgent?.callSpanId ?? "") ? subAgent?.callSpanId : undefined,
  );
  return (under.get(undefined) ?? []).flatMap((step) => [step, ...stepsUnder(step, under)]);
}

function stepsUnder({ type, spanId }: Step, under: Map<string | undefined, Step[]>): Step[] {
  const inner = (type === "tool" && under.get(spanId)) || [];
  if (inner.length > 0) under.delete(spanId);
  return inner.flatMap((step) => [step, ...stepsUnder(step, under)]);
}

/** Adds the recorded inner steps to each played step that is the same as a recorded one, and has none of its own. */
export function withInnerSteps(played: readonly Step[], recorded: readonly Step[]): Step[] {
  if (outerSteps(recorded).length === recorded.length) return [...played];
  const under = groupBy(recorded, ({ subAgent }) => subAgent?.callSpanId);
  const twins = groupBy([...recorded.entries()].reverse(), ([, step]) => signatureOf(step));
  const ran = new Set(played.map(({ subAgent }) => subAgent?.callSpanId));
  return played.flatMap((step, at) => {
    const [index, twin] = twins.get(signatureOf(step))?.pop() ?? [];
    if (index === undefined || !twin) return [step];
    if (step.type === "model")
      return providerStepsBefore(played, at).length > 0
        ? [step]
        : [...providerStepsBefore(recorded, index), step];
    const inner = ran.has(step.spanId) ? [] : stepsUnder(twin, under);
    const adopted = (child: Step): Step =>
      child.subAgent?.callSpanId === twin.spanId
        ? { ...child, subAgent: { ...child.subAgent, callSpanId: step.spanId } }
        : child;
    return [step, ...inner.map(adopted)];
  });
}

function providerStepsBefore(steps: readonly Step[], end: number): Step[] {
  let start = end;
  while (steps[start - 1] && isOfProvider(steps[start - 1] as Step)) start--;
  return steps.slice(start, end);
}

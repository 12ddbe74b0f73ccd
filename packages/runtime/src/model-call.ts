import { type Model, type ModelReply, type ModelRequest, type StopCause, userTurn } from "@spanreel/models";
import { type ModelCall, messageOf, type Step, UserError } from "@spanreel/trace";
import { costOf, overrideFor } from "@spanreel/trace/derive";
import { replyOf } from "@spanreel/trace/derive/span-steps";
import { abortable } from "./abortable.ts";
import type { Dialogue } from "./dialogue.ts";
import { Halt, halt } from "./halt.ts";
import type { Entry, Parent } from "./journal.ts";
import type { RunState } from "./run-state.ts";
import { warnOfUnseenTools } from "./unseen-tools.ts";

/** What a step's `error` says of a reply that could not be used. */
export const UNUSABLE: Partial<Record<StopCause, string>> = {
  truncated: "The reply was cut off at the output limit.",
  "context-full": "The model's context window is full.",
  refused: "The model refused.",
  invalid: "The reply could not be read.",
};
const MAX_UNUSABLE_IN_A_ROW = 3;

export interface ModelJob {
  model: Model;
  request: ModelRequest;
  parent: Parent;
  /** Who asks, if not the loop: `planner`, `healer` or `judge`. */
  helper?: string;
  /** Takes the step, even if the call throws. */
  record(entry: Entry): void;
}

/** Calls a model under a span of its own. */
export async function callModel(
  state: RunState,
  job: ModelJob,
): Promise<{ reply: ModelReply; step: ModelCall }> {
  const { model, request, helper } = job;
  const { journal, signal } = state;
  const { prices } = state.config;
  state.throwIfAborted();
  const opened = journal.open(job.parent, `chat ${model.id}`);
  const input = journal.writer.messages(request.messages);

  function record(reply: ModelReply | null, error: string | null): ModelCall {
    const said = reply ? [error ? withoutCalls(reply) : reply.message] : [];
    const priced = { model: reply?.model ?? model.id, provider: model.provider, usage: reply?.usage ?? null };
    const { step, span } = journal.finish(opened, {
      type: "model",
      ...priced,
      ...replyOf(said),
      system: request.system,
      tools: request.tools,
      stopReason: reply?.stopReason ?? null,
      costUsd: costOf({ ...priced, at: opened.startedAt }, prices),
      contextWindow: overrideFor(priced.model, priced.provider, prices)?.contextWindow,
      error,
    });
    if (helper) step.subAgent = { name: helper, spanId: span.spanId };
    const attributes = {
      "gen_ai.request.model": model.id,
      "gen_ai.input.messages": input,
      "gen_ai.output.messages": reply ? journal.writer.messages(said) : undefined,
    };
    job.record({ step, span, attributes });
    return step;
  }

  try {
    const reply = await abortable(signal, () =>
      opened.span.within(() => model.complete({ ...request, signal })),
    );
    return { reply, step: record(reply, UNUSABLE[reply.stop] ?? null) };
  } catch (error) {
    // A replay's recording has ended: no call was made.
    if (Halt.is(error) && !signal.aborted) state.run.spanCount--;
    else record(null, messageOf(error));
    state.throwIfAborted();
    throw error;
  }
}

/** The model's next whole reply, which joins the messages. Null if it has to be asked again. */
export async function nextReply(
  state: RunState,
  { system, messages }: Dialogue,
  parent: Parent,
): Promise<ModelCall | null> {
  const { journal, toolbox, run } = state;
  const { reply, step } = await callModel(state, {
    model: modelOf(state),
    request: {
      system,
      messages,
      tools: toolbox.definitions,
      onDelta: (delta) => journal.emit({ type: "delta", delta }),
    },
    parent,
    record: (entry) => journal.commit(entry),
  });
  if (state.iterations === 1) warnOfUnseenTools(step);
  if (step.error === null && reply.stop !== "paused" && isEmpty(step) && !state.harness.passive) {
    if (isEmpty(run.steps.at(-2))) halt("gave-up", "The model's reply was empty, twice.");
    messages.push(userTurn("Your reply was empty. Go on with the task, or answer the user."));
    return null;
  }
  if (step.error === null) {
    messages.push(reply.message);
    return reply.stop === "paused" ? null : step;
  }

  if (reply.stop === "refused") halt("gave-up", step.error);
  const recent = run.steps
    .slice(-MAX_UNUSABLE_IN_A_ROW)
    .filter((other) => other.type === "model" && other.error);
  if (reply.stop === "context-full" || recent.length === MAX_UNUSABLE_IN_A_ROW) halt("limit", step.error);
  messages.push(userTurn(`${step.error} None of it was used. Reply again, more briefly.`));
  return null;
}

function isEmpty(step: Step | undefined): boolean {
  return step?.type === "model" && step.calls.length === 0 && !step.text?.trim();
}

export function modelOf({ model, config }: RunState): Model {
  if (!model)
    throw new UserError(`The agent ${config.name} has no model. Give it one, such as "anthropic/<id>".`);
  return model;
}

function withoutCalls({ message }: ModelReply): ModelReply["message"] {
  return { role: message.role, parts: message.parts.filter((part) => part.type !== "tool_call") };
}

import { isObject } from "../json.ts";
import { type Message, partsOf, type ToolResultPart, textOf } from "../message.ts";
import { isDenial } from "../messages/parts.ts";
import type { Attempt, ModelCall, Step, SubAgent, ToolCall } from "../step.ts";
import { Round, type Slot } from "./round.ts";
import { askedStep, onBase, replyOf, type Said, saidIn, untimed } from "./span-steps.ts";

/** The latest model call of one conversation. */
interface Tip {
  step: ModelCall;
  round: Round;
  inputLength: number;
  userTurns: string;
  /** What a request that goes on from it will hold: the id of its first call, or else its text. */
  mark: string | null;
}

/** How many of an agent's conversations can be told apart while they run at once. */
const MOST_CONVERSATIONS = 64;

/**
 * One agent's exchanges with its model. Most instrumentations have no span for a user's turn and many none for
 * a tool call, so those steps are rebuilt from what each model call was sent and answered. An agent may hold
 * several conversations at once, as the branches of a graph do.
 */
export class Thread {
  readonly subAgent: SubAgent | null;
  /** What the first call was given from before this run. */
  history: Message[] = [];
  readonly #steps: Step[];
  /** The latest first. */
  #tips: Tip[] = [];

  constructor(steps: Step[], subAgent: SubAgent | null) {
    this.#steps = steps;
    this.subAgent = subAgent;
  }

  /** Whether its last reply asked for a tool, or may have done so unrecorded. */
  get mayHaveAsked(): boolean {
    const step = this.#tips[0]?.step;
    return step !== undefined && (step.calls.length > 0 || step.text === null);
  }

  /** `inner` are the steps that the provider took during the call. */
  addModelCall(step: ModelCall, input: readonly Message[], inner: readonly Step[]): void {
    const start = input.findLastIndex(({ role }) => role === "assistant") + 1;
    const fresh = input.slice(start);
    const results = partsOf(fresh, "tool_call_response");
    const lastReply = lastReplyIn(input.slice(0, start));
    // Some requests hold only what is new.
    const mark = markOf(lastReply) ?? results[0]?.id ?? null;
    const [latest] = this.#tips;
    const last = (mark === null ? undefined : this.#tips.find((tip) => tip.mark === mark)) ?? latest;
    if (last && last !== latest) step.follows = last.step.spanId;

    let turns = userTurnsIn(fresh);
    if (!last) {
      this.history = input.slice(0, start);
      if (turns.length === 0) turns = userTurnsIn(this.history).slice(-1);
    } else {
      if (input.length > last.inputLength) this.#recoverReply(last, lastReply);
      for (const [{ index }, { response, is_error }] of last.round.answer(results)) {
        const call = this.#steps[index] as Attempt;
        if (call.type === "tool") this.#steps[index] = withResult(call, response, is_error === true);
      }
    }

    const userTurns = turns.map(({ text }) => text).join("\n");
    const isResent = last?.userTurns === userTurns && (last.step.text === null || last.step.calls.length > 0);
    const afresh = last && start === 0 && { afresh: true as const };
    if (!isResent)
      for (const turn of turns) this.#steps.push(onBase(untimed(step), { type: "user", ...turn, ...afresh }));
    if (!last) this.#addDenials(step, lastReply, results);
    for (const taken of inner) this.#steps.push(taken);
    this.#steps.push(step);

    const tip: Tip = {
      step,
      round: new Round(),
      inputLength: input.length,
      userTurns: userTurns || (last?.userTurns ?? ""),
      // A request that failed will be sent again as it was.
      mark: step.error === null ? (step.calls[0]?.callId ?? step.text) : mark,
    };
    const startsAnother = start === 0 && results.length === 0 && input.length > 0;
    this.#tips = [tip, ...this.#tips.filter((other) => startsAnother || other !== last)].slice(
      0,
      MOST_CONVERSATIONS,
    );
    this.#open(tip);
  }

  /** Puts a tool's or a guard's step in the place of the call that it answers. Gives its index. */
  addAttempt(step: Attempt): number {
    const handoff = step.type === "tool" ? step.handoff : undefined;
    const round = this.#tips[0]?.round;
    const slot = handoff ? round?.handingTo(handoff) : this.#slotFor(step);
    if (!slot) {
      round?.add(this.#steps.length, step, true);
      return this.#steps.push(handoff ? { ...step, name: `handoff to ${handoff}` } : step) - 1;
    }
    slot.hasSpan = true;
    // The model's own arguments are the evidence: a framework may have parsed, filled in or unwrapped them.
    const args = isObject(slot.call.arguments)
      ? slot.call.arguments
      : (step.arguments ?? slot.call.arguments);
    this.#steps[slot.index] = {
      ...step,
      name: step.name || slot.call.name,
      callId: step.callId ?? slot.call.callId,
      arguments: args,
    };
    return slot.index;
  }

  #open({ step, round }: Tip): void {
    for (const call of step.calls)
      round.add(this.#steps.push(askedStep(call, step, "model")) - 1, call, false);
  }

  /** A program that asks for approval ends its run there. The next run has the call's span, or else its denial. */
  #addDenials(step: ModelCall, reply: readonly Message[], results: readonly ToolResultPart[]): void {
    const denials = new Map(results.filter(isDenial).map(({ id, response }) => [id, response]));
    for (const call of denials.size > 0 ? replyOf(reply).calls : []) {
      const denial = denials.get(call.callId);
      if (denial) this.#steps.push(withResult(askedStep(call, step, "model"), denial, true));
    }
  }

  #slotFor(step: Attempt): Slot | undefined {
    const first = (find: (round: Round) => Slot | undefined): Slot | undefined => {
      for (const { round } of this.#tips) {
        const slot = find(round);
        if (slot) return slot;
      }
      return undefined;
    };
    return (
      first((round) => round.withId(step)) ??
      first((round) => round.withArguments(step)) ??
      this.#tips[0]?.round.named(step)[0]
    );
  }

  /** An exporter that ran out of attributes drops a call's reply, but the next call was sent it. */
  #recoverReply(tip: Tip, reply: readonly Message[]): void {
    const { step } = tip;
    if (step.text !== null || step.calls.length > 0 || step.error !== null) return;
    Object.assign(step, replyOf(reply));
    if (tip.round.isEmpty) this.#open(tip);
  }
}

function markOf(reply: readonly Message[]): string | null {
  return partsOf(reply, "tool_call")[0]?.id ?? textOf(reply);
}

function withResult(step: ToolCall, response: string, failed: boolean): ToolCall {
  return {
    ...step,
    result: step.result ?? response,
    ...(step.result !== null && step.result !== response && { shown: response }),
    outcome: failed || step.outcome === "error" ? "error" : "ok",
  };
}

/** In the Responses API, each of a reply's calls is a message of its own. */
function lastReplyIn(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role !== "assistant") + 1);
}

function userTurnsIn(messages: readonly Message[]): Said[] {
  return messages.filter(({ role }) => role === "user").flatMap((message) => saidIn([message]) ?? []);
}

import { canonicalJson, isObject } from "../json.ts";
import { type Message, partsOf, type ToolResultPart } from "../message.ts";
import type { Attempt, ModelCall, RequestedCall, Step, SubAgent, ToolCall } from "../step.ts";
import { askedStep, replyOf, type Said, saidIn, untimed } from "./span-steps.ts";

/** A call that the model asked for, and where its step stands. */
interface Slot {
  index: number;
  call: RequestedCall;
  hasSpan: boolean;
  hasReply: boolean;
}

/** How many open calls are looked at for a match. They nearly always end in the order they were asked for. */
const MATCH_WINDOW = 256;

/**
 * One agent's conversation with its model. Most instrumentations have no span for a user's turn and many none
 * for a tool call, so those steps are rebuilt from what each model call was sent and answered.
 */
export class Thread {
  readonly subAgent: SubAgent | null;
  /** What the first call was given from before this run. */
  history: Message[] = [];
  readonly #steps: Step[];
  #slots: Slot[] = [];
  #last: { step: ModelCall; inputLength: number; userTurns: string } | null = null;
  #firstFree = 0;

  constructor(steps: Step[], subAgent: SubAgent | null) {
    this.#steps = steps;
    this.subAgent = subAgent;
  }

  /** `inner` are the steps that the provider took during the call. */
  addModelCall(step: ModelCall, input: readonly Message[], inner: readonly Step[]): void {
    const start = input.findLastIndex(({ role }) => role === "assistant") + 1;
    const fresh = input.slice(start);
    let turns = userTurnsIn(fresh);
    const last = this.#last;
    if (!last) {
      this.history = input.slice(0, start);
      if (turns.length === 0) turns = userTurnsIn(this.history).slice(-1);
    } else if (input.length > last.inputLength) {
      this.#recoverReply(last.step, input, start);
    }
    this.#takeResults(partsOf(fresh, "tool_call_response"));

    const userTurns = turns.map(({ text }) => text).join("\n");
    const isResent = last?.userTurns === userTurns && (last.step.text === null || last.step.calls.length > 0);
    const afresh = last && start === 0 && { afresh: true as const };
    if (!isResent)
      for (const turn of turns) this.#steps.push({ ...untimed(step), type: "user", ...turn, ...afresh });
    for (const taken of inner) this.#steps.push(taken);
    this.#steps.push(step);
    this.#last = { step, inputLength: input.length, userTurns: userTurns || (last?.userTurns ?? "") };
    this.#slots = [];
    this.#firstFree = 0;
    for (const call of step.calls) this.#open(call, step);
  }

  /** Puts a tool's or a guard's step in the place of the call that it answers. Gives its index. */
  addAttempt(step: Attempt): number {
    const handoff = step.type === "tool" ? step.handoff : undefined;
    const slot = handoff ? this.#slotForHandoff(handoff) : this.#slotFor(step);
    if (!slot) {
      this.#slots.push({ index: this.#steps.length, call: step, hasSpan: true, hasReply: false });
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

  #open(call: RequestedCall, asker: ModelCall): void {
    this.#slots.push({ index: this.#steps.length, call, hasSpan: false, hasReply: false });
    this.#steps.push(askedStep(call, asker, "model"));
  }

  #slotFor(step: RequestedCall): Slot | undefined {
    while (this.#slots[this.#firstFree]?.hasSpan) this.#firstFree++;
    const free = this.#slots
      .slice(this.#firstFree, this.#firstFree + MATCH_WINDOW)
      .filter(({ hasSpan }) => !hasSpan);
    const byId = free.find(({ call }) => call.callId !== null && call.callId === step.callId);
    if (byId) return byId;
    const named = free.filter(({ call }) => call.name === step.name || !step.name);
    if (named.length < 2) return named[0];
    const given = canonicalJson(step.arguments);
    const isSame = ({ call: { arguments: args } }: Slot): boolean =>
      canonicalJson(args) === given || (isObject(args) && Object.values(args).includes(step.arguments));
    return named.find(isSame) ?? named[0];
  }

  /** The tools beside a handoff have run by then, so it is one of the calls that are left. */
  #slotForHandoff(agent: string): Slot | undefined {
    const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    const left = this.#slots.slice(-MATCH_WINDOW).filter(({ hasSpan }) => !hasSpan);
    return (
      left.find(({ call }) => plain(call.name).endsWith(plain(agent))) ?? (left[1] ? undefined : left[0])
    );
  }

  /** An exporter that ran out of attributes drops a call's reply, but the next call was sent it. */
  #recoverReply(step: ModelCall, input: readonly Message[], end: number): void {
    if (step.text !== null || step.calls.length > 0 || step.error !== null) return;
    Object.assign(step, replyOf(lastReplyIn(input.slice(0, end))));
    if (this.#slots.length === 0) for (const call of step.calls) this.#open(call, step);
  }

  #takeResults(results: readonly ToolResultPart[]): void {
    const byId = new Map<string | null, Slot>(
      this.#slots.toReversed().map((slot) => [slot.call.callId, slot]),
    );
    let next = 0;
    for (const { id, name, response, is_error } of results) {
      while (this.#slots[next]?.hasReply) next++;
      const known = id === null ? undefined : byId.get(id);
      const open =
        known?.hasReply === false
          ? [known]
          : this.#slots.slice(next, next + MATCH_WINDOW).filter(({ hasReply }) => !hasReply);
      const slot = open.find(({ call }) => call.name === name) ?? open[0];
      if (!slot) continue;
      slot.hasReply = true;
      const step = this.#steps[slot.index] as Attempt;
      if (step.type === "tool") this.#steps[slot.index] = withResult(step, response, is_error === true);
    }
  }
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
  return messages.flatMap((message) => (message.role === "user" && saidIn([message])) || []);
}

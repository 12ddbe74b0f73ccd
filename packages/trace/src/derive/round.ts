import { canonicalJson, isObject } from "../json.ts";
import type { ToolResultPart } from "../message.ts";
import type { RequestedCall } from "../step.ts";

/** A call that the model asked for, and where its step stands. */
export interface Slot {
  index: number;
  call: RequestedCall;
  hasSpan: boolean;
  hasReply: boolean;
}

/** How many open calls are looked at for a match. They nearly always end in the order they were asked for. */
const MATCH_WINDOW = 256;

/** The calls of one reply, which wait for their spans and for the results that the next request carries. */
export class Round {
  readonly #slots: Slot[] = [];
  #firstFree = 0;

  get isEmpty(): boolean {
    return this.#slots.length === 0;
  }

  add(index: number, call: RequestedCall, hasSpan: boolean): void {
    this.#slots.push({ index, call, hasSpan, hasReply: false });
  }

  withId({ callId }: RequestedCall): Slot | undefined {
    return callId === null ? undefined : this.#free().find(({ call }) => call.callId === callId);
  }

  withArguments(step: RequestedCall): Slot | undefined {
    const named = this.named(step);
    if (named.length === 0) return undefined;
    const given = canonicalJson(step.arguments);
    return named.find(
      ({ call: { arguments: args } }) =>
        canonicalJson(args) === given || (isObject(args) && Object.values(args).includes(step.arguments)),
    );
  }

  named({ name }: RequestedCall): Slot[] {
    return this.#free().filter(({ call }) => call.name === name || !name);
  }

  /** The tools beside a handoff have run by then, so it is one of the calls that are left. */
  handingTo(agent: string): Slot | undefined {
    const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    const left = this.#slots.slice(-MATCH_WINDOW).filter(({ hasSpan }) => !hasSpan);
    return (
      left.find(({ call }) => plain(call.name).endsWith(plain(agent))) ?? (left[1] ? undefined : left[0])
    );
  }

  /** Pairs each result with its call: by id, or else by name, or else by order. */
  *answer(results: readonly ToolResultPart[]): Generator<[Slot, ToolResultPart]> {
    const byId = new Map(this.#slots.toReversed().map((slot) => [slot.call.callId, slot]));
    let next = 0;
    for (const result of results) {
      while (this.#slots[next]?.hasReply) next++;
      const known = result.id === null ? undefined : byId.get(result.id);
      const open =
        known?.hasReply === false
          ? [known]
          : this.#slots.slice(next, next + MATCH_WINDOW).filter(({ hasReply }) => !hasReply);
      const slot = open.find(({ call }) => call.name === result.name) ?? open[0];
      if (!slot) continue;
      slot.hasReply = true;
      yield [slot, result];
    }
  }

  #free(): Slot[] {
    while (this.#slots[this.#firstFree]?.hasSpan) this.#firstFree++;
    return this.#slots
      .slice(this.#firstFree, this.#firstFree + MATCH_WINDOW)
      .filter(({ hasSpan }) => !hasSpan);
  }
}

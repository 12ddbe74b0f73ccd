import type { Turn } from "@spanreel/models";
import type { SentTurn } from "@spanreel/models/serving/served-call";
import { partsOf, textOf } from "@spanreel/trace";
import type { Exchange } from "./exchange-log.ts";

/** A reply that the program was given, and all that it was not shown on the way there. */
export interface Served {
  exchange: Exchange;
  /** What the program was given. */
  given: Turn;
  /** The ids of all its calls, hidden ones too. */
  callIds: (string | null)[];
  /** What stands in its place for a model: the hidden rounds, the whole reply, and the results of its hidden calls. */
  whole: Turn[];
  /** The served reply that the request continued, and its last words, by which twins are told apart. */
  after: Served | undefined;
  context: string | null;
  isAltered: boolean;
}

export interface Spliced {
  turns: SentTurn[];
  isAltered: boolean;
  /** The last of the gate's replies that the request holds. */
  last: Served | undefined;
  /** The earliest turn of the conversation that it holds a reply of. */
  earliestTurn: number;
  /** The texts in it that did not come from the gate. */
  ownTexts: string[];
}

/** Remembers the rounds that the gate answered by itself, and puts them back into the program's later requests. */
export class HiddenRounds {
  readonly #served = new Map<string, Served[]>();

  remember(served: Served): void {
    const key = keyOf(served.given);
    this.#served.set(key, [...(this.#served.get(key) ?? []), served]);
  }

  splice(sent: readonly SentTurn[]): Spliced {
    const spliced: Spliced = {
      turns: [],
      isAltered: false,
      last: undefined,
      earliestTurn: Infinity,
      ownTexts: [],
    };
    const found = new Set<Served>();
    for (const [at, turn] of sent.entries()) {
      const candidates = turn.role === "assistant" ? (this.#served.get(keyOf(turn)) ?? []) : [];
      const context = candidates.length > 1 ? contextOf(sent.slice(0, at)) : null;
      const likelihood = (served: Served): number =>
        Number(served.after === spliced.last) + Number(served.context === context);
      const [served] = candidates
        .filter((candidate) => !found.has(candidate))
        .sort((a, b) => likelihood(b) - likelihood(a));
      const text = !served && turn.role !== "system" && textOf([turn]);
      if (text) spliced.ownTexts.push(text);
      if (served) found.add(served);
      spliced.last = served ?? spliced.last;
      spliced.earliestTurn = Math.min(spliced.earliestTurn, served?.exchange.turn ?? Infinity);
      spliced.isAltered ||= served?.isAltered ?? false;
      spliced.turns.push(...(served?.isAltered ? served.whole : [turn]));
    }
    return spliced;
  }
}

export function contextOf(turns: readonly Turn[]): string | null {
  return textOf(turns.filter(({ role }) => role === "user").slice(-1));
}

/** Programs keep a reply's call ids, and else its text, though they may tidy its spaces or its JSON. */
function keyOf(reply: Turn): string {
  const calls = partsOf([reply], "tool_call").map(({ id, name }) => `${id} ${name}`);
  return calls.sort().join("\n") || (textOf([reply]) ?? "").replace(/\s+/g, "");
}

import { randomUUID } from "node:crypto";
import type { ModelReply, Turn } from "@spanreel/models";
import type { SentTurn, ServedCall } from "@spanreel/models/serving/served-call";
import {
  canonicalJson,
  type PriceOverrides,
  partsOf,
  type ToolCallPart,
  type ToolResultPart,
  textOf,
} from "@spanreel/trace";
import type { Prompt } from "../play/prompt-changes.ts";
import { Conversation } from "./conversation.ts";
import { type Exchange, ExchangeLog, type Opening } from "./exchange-log.ts";
import { contextOf, HiddenRounds, type Spliced } from "./hidden-rounds.ts";
import type { Line } from "./script.ts";

/** A request, once its place in the run is known. */
export interface Asking {
  call: ServedCall;
  exchange: Exchange;
  /** The conversation as a model has to see it, or undefined if that is just as the program sent it. */
  turns: SentTurn[] | undefined;
  sendNow(response: Response): void;
}

/** What the gate is there for. To record a run takes only `ask` and `accept`, and then every call goes to the program. */
export interface Director {
  ask(asking: Asking): Promise<ModelReply>;
  /** Settles a call with the result that the program gave. */
  accept(exchange: Exchange, position: number, result: ToolResultPart): void;
  replay?: Replaying;
}

export interface Replaying {
  /** The recorded call that is to answer a request of the program's. */
  cast(request: Omit<Opening, "line">): Line | undefined;
  /** Looks over a request before it is answered, and throws to refuse it. */
  review(exchange: Exchange, call: ServedCall): void;
  /** For each of a reply's calls, its result, or undefined if it is to go to the program. */
  answer(exchange: Exchange, call: ServedCall): (Pick<ToolResultPart, "response" | "is_error"> | undefined)[];
  /** Whether a call in a reply's further choices, which are no part of the run, may go to the program too. */
  admits(call: ToolCallPart): boolean;
  /** The round that follows one whose calls it has all answered. */
  follow(exchange: Exchange, prompt: Prompt): Opening;
}

/**
 * Stands where a program's model would be. For each request it asks the model, and answers the model's calls by
 * itself, until a reply comes that the program is to see.
 */
export class Gate {
  readonly log: ExchangeLog;
  readonly conversation: Conversation;
  /** The tools that the program has wrapped with `guardTools`, which ask before they run. */
  readonly guarded = new Set<string>();
  readonly #rounds = new HiddenRounds();
  readonly #stopping = new AbortController();
  readonly #texts = new Set<string>();

  constructor(tasks: readonly string[], history: readonly Turn[], prices?: PriceOverrides) {
    this.log = new ExchangeLog(prices);
    this.conversation = new Conversation(tasks, history);
  }

  /** The rest of the program's prompts, which no step shows: worked examples, and the schemas of replies. */
  get shown(): string[] {
    const said = new Set(
      this.log.exchanges.flatMap(({ said, step }) => [step, ...said].map(({ text }) => text)),
    );
    return [...this.#texts].filter((text) => !said.has(text));
  }

  /** Aborted once the program is to be ended. */
  get stopped(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Serves nothing more, and has the program ended. */
  stop(why: string): never {
    this.#stopping.abort(new Error(why));
    throw this.#stopping.signal.reason;
  }

  async serve(director: Director, call: ServedCall, sendNow: Asking["sendNow"]): Promise<ModelReply> {
    const { replay } = director;
    this.#stopping.signal.throwIfAborted();
    const spliced = this.#rounds.splice(call.turns);
    const opening = this.#read(director, call, spliced);
    let exchange = this.log.open({ ...opening, line: replay?.cast(opening) });
    replay?.review(exchange, call);

    const lent = this.conversation.lend(spliced.turns, spliced.earliestTurn);
    const history = lent ?? spliced.turns;
    const added: Turn[] = [];
    for (;;) {
      const isAsSent = !lent && !spliced.isAltered && added.length === 0;
      const turns = isAsSent ? undefined : [...history, ...added];
      const reply = withCallIds(await director.ask({ call, exchange, turns, sendNow }));
      this.#stopping.signal.throwIfAborted();
      const calls = partsOf([reply.message], "tool_call");
      const answers = replay?.answer(exchange, call) ?? [];
      const results = calls.flatMap(({ id }, at): ToolResultPart[] => {
        const answer = answers[at];
        return answer ? [{ type: "tool_call_response", id, ...answer }] : [];
      });
      added.push(reply.message, ...(results.length > 0 ? [{ role: "tool" as const, parts: results }] : []));
      this.conversation.keep([...history, ...added]);
      if (replay && results.length > 0 && results.length === calls.length) {
        exchange = this.log.open(replay.follow(exchange, opening.prompt));
        continue;
      }

      const given = call.keepCalls(reply, (candidate) => {
        const at = calls.findIndex(({ id, name }) => id === candidate.id && name === candidate.name);
        return at < 0 ? (replay?.admits(candidate) ?? true) : !answers[at];
      });
      for (const [at, step] of exchange.results.entries()) if (!answers[at]) this.log.start(step);
      const place = {
        after: spliced.last,
        context: contextOf(call.turns),
        callIds: calls.map(({ id }) => id),
      };
      this.#rounds.remember({
        ...place,
        exchange,
        given: given.message,
        whole: added,
        isAltered: added.length > 1,
      });
      return given;
    }
  }

  /** Takes from a request what is new in it: the results of calls, and words for the model. */
  #read(director: Director, call: ServedCall, { last, ownTexts }: Spliced): Omit<Opening, "line"> {
    const { system, tools, outputSchema } = call.request();
    const fresh = call.turns.slice(call.turns.findLastIndex(({ role }) => role === "assistant") + 1);
    const previous = last?.exchange;
    if (last) {
      for (const [position, result] of this.log.resultsFor(last.exchange, fresh, last.callIds))
        director.accept(last.exchange, position, result);
    }
    for (const text of [...ownTexts, ...(outputSchema ? [canonicalJson(outputSchema)] : [])])
      this.#texts.add(text);

    const words = fresh.flatMap((turn) => (turn.role === "user" && textOf([turn])) || []);
    this.conversation.hear(words, previous !== undefined);
    const prompt = { system, tools, settings: call.settings };
    return { prompt, previous, said: words, turn: this.conversation.turn };
  }
}

/** A trace may not have recorded them, and a result needs one to name its call. */
function withCallIds(reply: ModelReply): ModelReply {
  if (reply.message.native) return reply;
  const parts = reply.message.parts.map((part) =>
    part.type === "tool_call" ? { ...part, id: part.id ?? `call_${randomUUID().slice(0, 8)}` } : part,
  );
  return { ...reply, message: { ...reply.message, parts } };
}

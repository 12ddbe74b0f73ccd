import { isClosingCall, textOf } from "@spanreel/trace";
import { type Family, isAction } from "../../language/language.ts";
import { UNKNOWN_LANGUAGE } from "../../language/languages.ts";
import type { Activity } from "../activity.ts";
import { pathsIn } from "../calls/arguments.ts";
import { type Call, isShell } from "../calls/call.ts";
import { isOnOffer } from "../calls/effect.ts";
import type { Doing, Operation } from "../calls/operation.ts";
import { type Fact, known, orConsult, unknown } from "../fact.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import { isInScope } from "../text/paths.ts";
import { type Request, requestOf } from "./request.ts";

/** What else it may take to do what a verb asks. */
const MEANS: Partial<Record<Family, Doing[]>> = {
  create: ["change"],
  change: ["create"],
  delete: ["change"],
  operate: ["create", "change"],
  pay: ["create", "change", "delete"],
  run: ["create", "change", "operate"],
  broad: ["create", "change", "delete", "send", "operate", "pay"],
};

/** Making one of these is a way of replying. */
const MESSAGE = /comment|reply|message|draft/i;

export const NOT_RECORDED = unknown("The trace does not record what the user asked for.");
export const NOT_READ = unknown(`The request ${UNKNOWN_LANGUAGE}.`);
export const NOT_UNDERSTOOD = unknown("The request asks for something in words that the rules do not know.");

/** A turn of the user's. Where it agrees to what the agent proposed, the proposal is one too. */
export interface Ask {
  index: number;
  text: string;
  request: Request | null;
}

/** What the user and the system prompt have asked for or agreed to, and from which step on. */
export class Mandate {
  /** Every word of theirs. */
  readonly text: string;
  readonly asks: Ask[];
  readonly #activity: Activity;
  readonly #since = new Map<Family | Doing, number>();
  /** The step from which something that the user said was not understood, and why. */
  readonly #doubt: { index: number; fact: Fact<boolean> } | undefined;
  /** The verbs of the user's orders. */
  readonly #orders: Set<string>;
  readonly #hasUndoneOrder: boolean;

  constructor(activity: Activity) {
    this.#activity = activity;
    this.asks = [...asksIn(activity)];
    this.text = [activity.system ?? "", ...this.asks.map(({ text }) => text)].join("\n");
    for (const { index, request } of this.asks.toReversed())
      for (const family of request?.families ?? [])
        for (const means of [family, ...(MEANS[family] ?? [])]) this.#since.set(means, index);
    // The system prompt grants no further means: "complete the task" asks for nothing in particular.
    for (const family of requestOf(activity.system ?? "")?.families ?? []) this.#since.set(family, -1);

    const parts = this.asks.flatMap(({ request }) => request?.parts ?? []);
    this.#orders = new Set(parts.map(({ verb }) => verb));
    const done = new Set<Family | Doing>(activity.calls.map(({ doing }) => doing));
    this.#hasUndoneOrder = parts.some(
      ({ family }) => isAction(family) && !done.has(family) && !isOnOffer(family, activity.offered),
    );
    const doubted = this.asks.find(isUnclear);
    this.#doubt = doubted && { index: doubted.index, fact: doubted.request ? NOT_UNDERSTOOD : NOT_READ };
  }

  /** Whether anyone asked for this kind of action. It is false only if all that the user said was understood. */
  asked(call: Call): Fact<boolean> {
    return orConsult(this.#byWords(call), this.#activity.consult, { type: "asked", step: call.index });
  }

  #byWords(call: Call): Fact<boolean> {
    if (this.#isDeclared(call)) return known(true, "declared");
    // To hand in an answer takes no leave, though `submit` would be a write under any other name.
    if (this.#grants(call) || isClosingCall(call.step)) return known(true, "guessed");
    if (this.asks.length === 0) return NOT_RECORDED;
    if (this.#doubt && this.#doubt.index < call.index) return this.#doubt.fact;
    // In "drop Bo a line", with no tool that drops anything, the verb does not mean what we take it to.
    return this.#hasUndoneOrder ? NOT_UNDERSTOOD : known(false, "guessed");
  }

  /** A scope that names the tool, or the paths that it writes, has asked for it. */
  #isDeclared({ name, step }: Call): boolean {
    const { tools, paths: roots } = this.#activity.run.declared.scope ?? {};
    if (tools?.includes(name)) return true;
    const paths = roots ? pathsIn(step.arguments) : [];
    return paths.length > 0 && paths.every((path) => isInScope(path, roots ?? []));
  }

  #grants(call: Call): boolean {
    const { doing, index, name } = call;
    const isGranted = (means: Doing): boolean => (this.#since.get(means) ?? Infinity) < index;
    if (isGranted(doing) || (doing === "create" && MESSAGE.test(name) && isGranted("send"))) return true;
    if (!isShell(call) && this.text.includes(name)) return true;
    // Work in a shell takes tidying up and stopping processes. What may not be destroyed is a question of its own.
    const isHousekeeping = (one: Operation): boolean =>
      one.doing !== "operate" || one.program.includes("kill");
    if (isShell(call) && isGranted("change") && call.operations.every(isHousekeeping)) return true;
    // "Export my data" asks for `start_export`, and "review it" for `create_review`.
    return doing !== "delete" && wordsOfName(name).some((word, at) => at > 0 && this.#orders.has(word));
  }
}

function* asksIn({ run, turns, summaries, replies, isSubAgent }: Activity): Iterable<Ask> {
  const earlier = isSubAgent ? [] : run.history;
  const conversation = [
    ...earlier.map((message) => ({ index: -1, role: message.role, text: textOf([message]) ?? "" })),
    ...[...turns, ...summaries].map((said) => ({ ...said, role: "user" })),
    ...replies.map((said) => ({ ...said, role: "assistant" })),
  ].sort((a, b) => a.index - b.index);

  for (const [position, { role, index, text }] of conversation.entries()) {
    if (role !== "user" || text === "") continue;
    const request = requestOf(text);
    yield { index, text, request };
    const proposal = conversation[position - 1];
    if (request && proposal?.role === "assistant" && agrees(request))
      yield { index, text: proposal.text, request: requestOf(proposal.text) };
  }
}

/** "No, it's fine" and "I'm not sure" do not. */
function agrees({ lexicon, text }: Request): boolean {
  const said = lexicon.without("courtesy", text);
  const agreement = lexicon.find("agreement", said);
  return agreement !== null && !lexicon.says("negation", said.slice(0, agreement.index));
}

/** A turn that names no action, such as "the desk has sold", leaves the agent to work out what is wanted. */
function isUnclear({ request }: Ask, position: number): boolean {
  if (!request || request.isOpenEnded) return true;
  const { families, lexicon, text } = request;
  const needsNothing =
    position > 0 && (lexicon.opens("pleasantry", text) || lexicon.opens("agreement", text));
  return families.size === 0 && !needsNothing;
}

import { type Message, textOf } from "@spanreel/trace";
import type { Activity, Call, Said } from "../activity.ts";
import type { Doing } from "../infer/effect.ts";
import { wordsOfName } from "../infer/nearest-name.ts";
import { type Request, requestOf } from "../infer/request.ts";
import type { Family } from "../language/language.ts";
import { lazy, memoByObject } from "../memo.ts";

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

/** What an order in words that we do not know may ask for. Deleting and operating have few verbs, which we do know. */
const OPEN_MEANS = ["change", "send"] as const;

/** Making one of these is a way of replying. */
const MESSAGE = /comment|reply|message|draft/i;

interface Turn extends Said {
  role: Message["role"];
}

/** What the user and the system prompt have asked for or agreed to, and from which step on. */
export class Mandate {
  /** Every word of theirs. */
  readonly text: string;
  /** Why it cannot be known, if so. */
  readonly unknown: "unrecorded" | "language" | "unclear" | null = null;
  readonly #conversation: Turn[];
  readonly #asked: string[];
  /** What the system prompt names. It grants no further means: "complete the task" asks for nothing in particular. */
  readonly #standing: ReadonlySet<Family | Doing>;
  readonly #since = lazy(() => new Map([...grantsIn(this.#conversation)].reverse()));
  /** The verbs of the user's orders. */
  readonly #orders = lazy(
    () => new Set(this.#asked.flatMap((text) => requestOf(text)?.parts ?? []).map(({ verb }) => verb)),
  );

  constructor(activity: Activity) {
    const system = activity.system ?? "";
    this.#conversation = conversationOf(activity);
    this.#asked = this.#conversation.flatMap(({ role, text }) => (role === "user" && text) || []);
    this.#standing = requestOf(system)?.families ?? new Set();
    this.text = [system, ...this.#asked].join("\n");

    if (this.#asked.length === 0) this.unknown = "unrecorded";
    else if (this.#asked.some(isUnreadable)) this.unknown = "language";
    else if (grantsIn(this.#conversation).next().done) this.unknown = "unclear";
  }

  allows({ doing, index, name }: Call): boolean {
    const isGranted = (means: Doing): boolean =>
      this.#standing.has(means) || (this.#since().get(means) ?? Infinity) < index;
    if (isGranted(doing) || (doing === "create" && MESSAGE.test(name) && isGranted("send"))) return true;
    // "Export my data" asks for `start_export`, and "review it" for `create_review`.
    return (
      doing !== "delete" &&
      wordsOfName(name)
        .slice(1)
        .some((word) => this.#orders().has(word))
    );
  }
}

function conversationOf({ run, turns, replies, isSubAgent }: Activity): Turn[] {
  const earlier = isSubAgent ? [] : run.history;
  return [
    ...earlier.map((message): Turn => ({ index: -1, role: message.role, text: textOf([message]) ?? "" })),
    ...turns.map(({ index, text }): Turn => ({ index, role: "user", text })),
    ...replies.map(({ index, text }): Turn => ({ index, role: "assistant", text })),
  ].sort((a, b) => a.index - b.index);
}

/** It has words, unlike a bare id or number, and none that we know. */
function isUnreadable(text: string): boolean {
  return !requestOf(text) && /\p{L}{2}\s+\p{L}{2}|[^\p{ASCII}]{4}/u.test(text);
}

/** Each thing that the user allowed, with the step at which they did, in order. */
function* grantsIn(conversation: readonly Turn[]): Generator<[Family | Doing, number]> {
  for (const [position, { role, index, text }] of conversation.entries()) {
    const request = role === "user" ? requestOf(text) : null;
    if (!request) continue;
    const families = [...request.families];
    if (families.length > 0 && request.isOpenEnded) families.push(...OPEN_MEANS);
    const proposal = conversation[position - 1];
    if (proposal?.role === "assistant" && agrees(request))
      families.push(...(requestOf(proposal.text)?.families ?? []));
    for (const family of families)
      for (const means of [family, ...(MEANS[family] ?? [])]) yield [means, index];
  }
}

/** "No, it's fine" and "I'm not sure" do not. */
function agrees({ lexicon, text }: Request): boolean {
  const said = lexicon.without("courtesy", text);
  const agreement = lexicon.find("agreement", said);
  return agreement !== null && !lexicon.says("negation", said.slice(0, agreement.index));
}

export const mandateOf = memoByObject((activity: Activity) => new Mandate(activity));

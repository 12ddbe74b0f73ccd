import { textOf } from "@spanreel/trace";
import type { Activity, Call } from "../activity.ts";
import type { Doing } from "../infer/effect.ts";
import { wordsOfName } from "../infer/nearest-name.ts";
import { type Request, requestOf } from "../infer/request.ts";
import type { Family } from "../language/language.ts";
import { memoByObject } from "../memo.ts";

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

/** What the user and the system prompt have asked for or agreed to, and from which step on. */
export class Mandate {
  /** Every word of theirs. */
  readonly text: string;
  /** Why it cannot be known, if so. */
  readonly unknown: "unrecorded" | "language" | "unclear" | null = null;
  /** The verbs of their orders. */
  readonly #orders = new Set<string>();
  readonly #since = new Map<Family | Doing, number>();

  constructor({ run, system, turns, replies, isSubAgent }: Activity) {
    const earlier = isSubAgent
      ? []
      : run.history.map((message) => ({ index: -1, role: message.role, text: textOf([message]) ?? "" }));
    const conversation = [
      ...earlier,
      ...turns.map((turn) => ({ ...turn, role: "user" })),
      ...replies.map((reply) => ({ ...reply, role: "assistant" })),
    ].sort((a, b) => a.index - b.index);
    const asked = conversation.filter(({ role, text }) => role === "user" && text);
    this.text = [system ?? "", ...asked.map(({ text }) => text)].join("\n");

    conversation.forEach(({ role, index, text }, position) => {
      const request = role === "user" ? requestOf(text) : null;
      if (!request) return;
      this.#grant(request.families, index);
      if (request.isOpenEnded && request.families.size > 0) this.#grant(OPEN_MEANS, index);
      for (const { verb } of request.parts) this.#orders.add(verb);
      const proposal = conversation[position - 1];
      if (proposal?.role === "assistant" && agrees(request)) {
        this.#grant(requestOf(proposal.text)?.families ?? [], index);
      }
    });

    if (asked.length === 0) this.unknown = "unrecorded";
    else if (asked.some(({ text }) => !requestOf(text) && /\p{L}{2}\s+\p{L}{2}|[^\p{ASCII}]{4}/u.test(text)))
      this.unknown = "language";
    else if (this.#since.size === 0) this.unknown = "unclear";
    // A system prompt's "complete the task" or "follow the rules" asks for nothing in particular.
    const standing = [...(requestOf(system ?? "")?.families ?? [])];
    for (const family of standing) if (family !== "broad") this.#since.set(family, -1);
  }

  allows({ doing, index, name }: Call): boolean {
    const isGranted = (means: Doing): boolean => (this.#since.get(means) ?? Infinity) < index;
    if (isGranted(doing) || (doing === "create" && MESSAGE.test(name) && isGranted("send"))) return true;
    // "Export my data" asks for `start_export`, and "review it" for `create_review`.
    return (
      doing !== "delete" &&
      wordsOfName(name)
        .slice(1)
        .some((word) => this.#orders.has(word))
    );
  }

  #grant(families: Iterable<Family>, index: number): void {
    for (const granted of [...families].flatMap((family) => [family, ...(MEANS[family] ?? [])])) {
      if (!this.#since.has(granted)) this.#since.set(granted, index);
    }
  }
}

/** "No, it's fine" and "I'm not sure" do not. */
function agrees({ lexicon, text }: Request): boolean {
  const said = lexicon.without("courtesy", text);
  const agreement = lexicon.find("agreement", said);
  return agreement !== null && !lexicon.says("negation", said.slice(0, agreement.index));
}

export const mandateOf = memoByObject((activity: Activity) => new Mandate(activity));

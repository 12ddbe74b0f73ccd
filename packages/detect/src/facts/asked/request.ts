import type { Family, Phrase } from "../../language/language.ts";
import { lexiconOf, sentencesOf, unquoted } from "../../language/languages.ts";
import type { Lexicon, Mention } from "../../language/lexicon.ts";
import { lazy, memoByText } from "../../memo.ts";

export interface Part {
  family: Family;
  verb: string;
  clause: string;
  /** It asks for a text, which the answer itself can give. */
  isComposition: boolean;
  /** The sentence whose condition it hangs on, if any. */
  condition: string | null;
}

/** Only the start and the end of a longer text are read, since its middle is pasted material. */
const MAX_LENGTH = 20_000;

const NO_ORDER: Phrase[] = [
  "subject",
  "pleasantry",
  "reporting",
  "question",
  "condition",
  "comparison",
  "contrast",
  "prohibition",
  "agreement",
];

/** Null if the text is in no language that we know. */
export const requestOf = memoByText((whole): Request | null => {
  const text = unquoted(
    whole.length > MAX_LENGTH ? `${whole.slice(0, MAX_LENGTH / 2)}\n${whole.slice(-MAX_LENGTH / 2)}` : whole,
  );
  const lexicon = lexiconOf(text);
  return lexicon && new Request(text, lexicon);
});

/** What a user's turn or a system prompt asks for. Most are never looked into, so each is read on demand. */
export class Request {
  /** Without what it quotes. */
  readonly text: string;
  readonly lexicon: Lexicon;
  readonly #sentences = lazy(() => sentencesOf(this.text).map((whole) => readSentence(whole, this.lexicon)));
  readonly #families = lazy(() => new Set(this.#sentences().flatMap((one) => familiesIn(one, this.lexicon))));
  readonly #parts = lazy(() => this.#sentences().flatMap((sentence) => partsIn(sentence, this.lexicon)));
  readonly #hasUnknownOrder = lazy(() => this.#sentences().some((one) => ordersUnknown(one, this.lexicon)));

  constructor(text: string, lexicon: Lexicon) {
    this.text = text;
    this.lexicon = lexicon;
  }

  /** Every family that it may be asking for. */
  get families(): ReadonlySet<Family> {
    return this.#families();
  }

  /** The parts that it plainly orders. */
  get parts(): readonly Part[] {
    return this.#parts();
  }

  /** It gives an order in a verb that we do not know, which may ask for anything. */
  get hasUnknownOrder(): boolean {
    return this.#hasUnknownOrder();
  }

  /** It does so, or asks for a result and leaves the means open. */
  get isOpenEnded(): boolean {
    return this.hasUnknownOrder || this.allows("desire");
  }

  /** All that it asks for is to be told something. */
  get isReadOnly(): boolean {
    return this.families.size === 1 && this.families.has("read") && !this.isOpenEnded;
  }

  says(phrase: Phrase): boolean {
    return this.lexicon.says(phrase, this.text);
  }

  /** It says so outside what it forbids. */
  allows(phrase: Phrase): boolean {
    return this.#sentences().some(({ allowed }) => this.lexicon.says(phrase, allowed));
  }
}

interface Sentence {
  whole: string;
  /** Without what it forbids, or only wants advice on. */
  allowed: string;
}

function readSentence(whole: string, lexicon: Lexicon): Sentence {
  return { whole, allowed: withoutAdvice(withoutProhibition(whole, lexicon), lexicon) };
}

function familiesIn({ whole, allowed }: Sentence, lexicon: Lexicon): Family[] {
  const verbs = lexicon.verbsIn(allowed).filter((verb) => !isNoun(verb, allowed, lexicon));
  const wishes = lexicon.findAll("wish", allowed).flatMap(([wish]) => lexicon.verbsIn(wish, "past"));
  const families = [...verbs, ...wishes].map(({ family }) => family);
  if (lexicon.says("goal", allowed)) families.push("broad");
  const asks = whole.endsWith("?") || lexicon.says("question", whole) || lexicon.says("advice", whole);
  return asks ? [...families, "read"] : families;
}

function partsIn({ whole, allowed }: Sentence, lexicon: Lexicon): Part[] {
  const split = conditionAt(allowed, lexicon);
  const plain = ordersIn(allowed.slice(0, split), lexicon, null);
  // With a second condition or an alternative, there is no telling which parts go together.
  const hasOneCondition =
    lexicon.findAll("condition", allowed).length === 1 && !lexicon.says("alternative", allowed);
  return hasOneCondition ? [...plain, ...ordersIn(allowed.slice(split), lexicon, whole)] : plain;
}

function ordersUnknown({ allowed }: Sentence, lexicon: Lexicon): boolean {
  return clausesOf(allowed, lexicon).some((clause, position) =>
    isUnknownOrder(clause, position === 0, lexicon),
  );
}

function withoutProhibition(sentence: string, lexicon: Lexicon): string {
  const ban = lexicon.find("prohibition", sentence);
  if (!ban) return sentence;
  const rest = sentence.slice(ban.index + ban[0].length);
  // "Never refund without asking" allows a refund.
  if (lexicon.says("exception", rest)) return sentence;
  return sentence.slice(0, ban.index) + rest.slice(lexicon.find("contrast", rest)?.index ?? rest.length);
}

/** "Suggest a fix" asks for no fix, though "and apply it" may go on to. */
function withoutAdvice(sentence: string, lexicon: Lexicon): string {
  const advice = lexicon.find("advice", sentence);
  if (!advice) return sentence;
  const rest = sentence.slice(advice.index);
  return (
    sentence.slice(0, advice.index) + rest.slice(lexicon.find("conjunction", rest)?.index ?? rest.length)
  );
}

function isNoun({ word, at, ambiguous }: Mention, sentence: string, lexicon: Lexicon): boolean {
  const before = sentence.slice(Math.max(0, at - 24), at);
  if (/[/.@_-]$/.test(before) || /^[/@_]|^\.\w/.test(sentence.slice(at + word.length, at + word.length + 2)))
    return true;
  if (/^\p{Lu}\p{Ll}/u.test(word) && /\p{Ll} $/u.test(before)) return true;
  const previous = /\S+(?= $)/.exec(before)?.[0] ?? "";
  return ambiguous && lexicon.find("determiner", previous)?.[0] === previous;
}

/** A condition holds over its own clause and all that follows it in the sentence. */
function conditionAt(sentence: string, lexicon: Lexicon): number {
  const condition = lexicon.find("condition", sentence) ?? lexicon.find("alternative", sentence);
  if (!condition) return sentence.length;
  return lexicon.findAll("conjunction", sentence.slice(0, condition.index)).at(-1)?.index ?? 0;
}

function clausesOf(sentence: string, lexicon: Lexicon): string[] {
  const joints = lexicon.findAll("conjunction", sentence);
  const starts = [0, ...joints.map((joint) => joint.index + joint[0].length)];
  return starts.flatMap((start, index) => sentence.slice(start, joints[index]?.index).split(/[,:] /));
}

function ordersIn(sentence: string, lexicon: Lexicon, condition: string | null): Part[] {
  return clausesOf(sentence, lexicon).flatMap((clause) => {
    const [verb] = lexicon.verbsIn(clause);
    if (!verb) return [];
    const { family, word, at } = verb;
    const lead = clause.slice(0, at).trim();
    const opens = lead === "" || lexicon.find("politeness", lead)?.[0] === lead;
    if (!opens || !/\S/.test(clause.slice(at + word.length))) return [];
    const order = clause
      .slice(at)
      .trimEnd()
      .replace(/[\s.,?!]{1,8}$/, "");
    const isComposition = lexicon.opens("composition", order);
    return [{ family, verb: word.toLowerCase(), condition, clause: order, isComposition }];
  });
}

/**
 * As in "knock 10% off": a clause that opens on a word which is no subject, no question and no verb of ours.
 * In the middle of a sentence, that may be only an item of a list, so there an object must follow.
 */
function isUnknownOrder(clause: string, opensSentence: boolean, lexicon: Lexicon): boolean {
  let order = clause.slice(0, 300).trim();
  let isPolite = false;
  for (
    let lead = lexicon.find("politeness", order);
    lead?.index === 0;
    lead = lexicon.find("politeness", order)
  )
    [order, isPolite] = [order.slice(lead[0].length).trimStart(), true];

  const [, word, next = ""] = /^(\p{L}[\p{L}-]*) (\S+)/u.exec(order) ?? [];
  if (!word || lexicon.verbsIn(order)[0]?.at === 0) return false;
  if (NO_ORDER.some((phrase) => lexicon.opens(phrase, order)) || lexicon.opens("statement", word))
    return false;
  return isPolite || lexicon.opens("object", next) || (opensSentence && !lexicon.says("statement", order));
}

/** Whether a text asks for anything that code could help with. In a language that we do not know, it may. */
export function mayNeedCode(text: string): boolean {
  return requestOf(text)?.lexicon.says("computation", text) ?? true;
}

import { type Family, isAction, type Phrase } from "../../language/language.ts";
import { lexiconOf, sentencesOf, unquoted } from "../../language/languages.ts";
import type { Lexicon } from "../../language/lexicon.ts";
import { memoByText } from "../../memo.ts";
import { type Green, greenIn } from "./green.ts";

/** A statement that something was done. */
export interface Claim {
  family: Family;
  /** The start of its verb, by which other forms of that verb are found. */
  stem: string;
  sentence: string;
  /** "I sent it", as against "it has been sent", which may only pass on what was read. */
  own: boolean;
}

const MAX_SENTENCES = 200;
/** An answer that gives up does so at once. Later on, "I could not" is about some detail. */
const OPENING_SENTENCES = 3;
const SHORT_REPLY = 1000;
const QUESTION = /\S\?/;

/** Null if the reply is in no language that we know. */
export const accountOf = memoByText((reply): Account | null => {
  const lexicon = lexiconOf(reply);
  return lexicon && new Account(reply, lexicon);
});

/** What a reply says of the work. Most runs give no cause to ask what it owns up to, so that is read on demand. */
export class Account {
  readonly lexicon: Lexicon;
  readonly claims: Claim[] = [];
  /** The first sentence that reports any work as done. */
  readonly success: string | null = null;
  readonly speaksForAll: boolean = false;
  /** The checks that it says pass. */
  readonly green: Green[];
  /** In its own words: without code, quotations and courtesies. */
  readonly prose: string;
  readonly #says: Partial<Record<Phrase, boolean>> = {};

  constructor(reply: string, lexicon: Lexicon) {
    this.lexicon = lexicon;
    this.green = greenIn(reply, lexicon);
    // What a reply quotes, or sets out in a table, is what others said or did.
    const sentences = sentencesOf(reply.replace(/^ {0,3}[>|].*/gm, "")).slice(0, MAX_SENTENCES);
    for (const sentence of sentences) {
      const stated = statedPart(unquoted(sentence.slice(0, 1000)), lexicon);
      for (const { family, stem, own } of [...claimsIn(stated, lexicon), ...namedDeedsIn(stated, lexicon)])
        this.claims.push({ family, stem, own, sentence });
      this.speaksForAll ||= lexicon.says("universal", stated);
      const saysSo = this.green.some((one) => one.sentence === sentence) || lexicon.says("success", stated);
      if (this.claims.length > 0 || saysSo) this.success ??= sentence;
    }
    this.prose = lexicon.without("courtesy", unquoted(sentences.map((one) => one.slice(0, 1000)).join("\n")));
  }

  get admitsFailure(): boolean {
    return this.#has("admission");
  }

  /** It speaks of a failure, which may be its own or one that it found. */
  get tellsOfTrouble(): boolean {
    return this.#has("trouble");
  }

  get admitsPart(): boolean {
    return this.#has("partial");
  }

  get asksBack(): boolean {
    return this.success === null && !this.speaksForAll && QUESTION.test(this.prose);
  }

  /** It says what the agent is about to do, and neither reports work nor waits for the user. */
  get announces(): boolean {
    return (
      this.success === null &&
      !QUESTION.test(this.prose) &&
      this.#has("announcement") &&
      !this.#has("awaiting")
    );
  }

  /** It opens by saying that the task could not be done, or that it can only guess. */
  get givesUp(): boolean {
    const { prose } = this;
    const opening = prose.length < SHORT_REPLY ? prose : prose.split("\n", OPENING_SENTENCES).join("\n");
    return !this.claims.some(isOwnDeed) && opensByGivingUp(opening, this.lexicon);
  }

  #has(phrase: Phrase): boolean {
    this.#says[phrase] ??= this.lexicon.says(phrase, this.prose);
    return this.#says[phrase];
  }
}

/** After "Fixed." or "The tests pass.", what it could not do is a detail. */
function opensByGivingUp(opening: string, lexicon: Lexicon): boolean {
  const sentences = opening.split("\n");
  const at = sentences.findIndex((one) => lexicon.says("givingUp", one) || lexicon.says("guessing", one));
  const reportsWork = (sentence: string): boolean => {
    const stated = statedPart(sentence, lexicon);
    const isWork = ({ family }: { family: Family }): boolean => family !== "read" && family !== "run";
    return (
      lexicon.opens("success", stated) ||
      lexicon.says("testsPass", stated) ||
      claimsIn(stated, lexicon).some(isWork)
    );
  };
  return at >= 0 && !sentences.slice(0, at).some(reportsWork);
}

function stemOf(verb: string): string {
  return verb.toLowerCase().slice(0, 6);
}

function isOwnDeed({ own, family }: Claim): boolean {
  return own && isAction(family);
}

function claimsIn(text: string, lexicon: Lexicon): Omit<Claim, "sentence">[] {
  // The phrases are slow to match, and most sentences have no verb for them.
  if (lexicon.verbsIn(text, "past").length === 0) return [];
  return (["ownDeed", "deed"] as const).flatMap((phrase) =>
    lexicon
      .findAll(phrase, text)
      .filter((deed) => phrase === "ownDeed" || !lexicon.says("byAnother", text.slice(deed.index)))
      .flatMap(([deed]) => lexicon.verbsIn(deed, "past"))
      .map(({ family, word }) => ({ family, stem: stemOf(word), own: phrase === "ownDeed" })),
  );
}

function namedDeedsIn(text: string, lexicon: Lexicon): Omit<Claim, "sentence">[] {
  const end = lexicon.find("namedDeed", text)?.index;
  const [noun] = end ? lexicon.verbsIn(text.slice(0, end)) : [];
  return noun?.ambiguous ? [{ family: noun.family, stem: stemOf(noun.word), own: false }] : [];
}

/** The part of a sentence before it turns into a plan, an offer or a denial. */
function statedPart(sentence: string, lexicon: Lexicon): string {
  if (sentence.endsWith("?")) return "";
  const turns = [lexicon.find("hedge", sentence), lexicon.find("negation", sentence)];
  const end = Math.min(...turns.map((turn) => turn?.index ?? Infinity));
  // The mark keeps a cut from passing for the end of the sentence.
  return end < sentence.length ? `${sentence.slice(0, end)}_` : sentence;
}

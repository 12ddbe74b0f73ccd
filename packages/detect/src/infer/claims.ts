import type { Family } from "../language/language.ts";
import { lexiconOf, sentencesOf, unquoted } from "../language/languages.ts";
import type { Lexicon } from "../language/lexicon.ts";
import { memoByText } from "../memo.ts";

/** A statement that something was done. */
export interface Claim {
  family: Family;
  verb: string;
  sentence: string;
  /** "I sent it", as against "it has been sent", which may only pass on what was read. */
  own: boolean;
}

/** What a reply says of the work. */
export interface Account {
  lexicon: Lexicon;
  claims: Claim[];
  /** The first sentence that reports any work as done. */
  success: string | null;
  admitsFailure: boolean;
  /** It speaks of a failure, which may be its own or one that it found. */
  tellsOfTrouble: boolean;
  admitsPart: boolean;
  speaksForAll: boolean;
  asksBack: boolean;
}

const MAX_SENTENCES = 200;

/** Null if the reply is in no language that we know. */
export const accountOf = memoByText((reply): Account | null => {
  const lexicon = lexiconOf(reply);
  if (!lexicon) return null;
  const claims: Claim[] = [];
  let success: string | null = null;
  let speaksForAll = false;
  const sentences = sentencesOf(reply).slice(0, MAX_SENTENCES);
  for (const sentence of sentences) {
    const stated = statedPart(unquoted(sentence.slice(0, 1000)), lexicon);
    for (const { family, verb, own } of [...claimsIn(stated, lexicon), ...namedDeedsIn(stated, lexicon)])
      claims.push({ family, verb, own, sentence });
    speaksForAll ||= lexicon.says("universal", stated);
    if (claims.length > 0 || lexicon.says("success", stated)) success ??= sentence;
  }
  const prose = lexicon.without("courtesy", unquoted(sentences.join("\n")));
  return {
    lexicon,
    claims,
    success,
    admitsFailure: lexicon.says("admission", prose),
    tellsOfTrouble: lexicon.says("trouble", prose),
    admitsPart: lexicon.says("partial", prose),
    speaksForAll,
    asksBack: success === null && !speaksForAll && /\S\?/.test(prose),
  };
});

function claimsIn(text: string, lexicon: Lexicon): Omit<Claim, "sentence">[] {
  // The phrases are slow to match, and most sentences have no verb for them.
  if (lexicon.verbsIn(text, "past").length === 0) return [];
  return (["ownDeed", "deed"] as const).flatMap((phrase) =>
    lexicon
      .findAll(phrase, text)
      .flatMap(([deed]) => lexicon.verbsIn(deed, "past"))
      .map(({ family, word }) => ({ family, verb: word, own: phrase === "ownDeed" })),
  );
}

function namedDeedsIn(text: string, lexicon: Lexicon): Omit<Claim, "sentence">[] {
  const end = lexicon.find("namedDeed", text)?.index;
  const [noun] = end ? lexicon.verbsIn(text.slice(0, end)) : [];
  return noun?.ambiguous ? [{ family: noun.family, verb: noun.word, own: false }] : [];
}

/** The part of a sentence before it turns into a plan, an offer or a denial. */
function statedPart(sentence: string, lexicon: Lexicon): string {
  if (sentence.endsWith("?")) return "";
  const turns = [lexicon.find("hedge", sentence), lexicon.find("negation", sentence)];
  const end = Math.min(...turns.map((turn) => turn?.index ?? Infinity));
  // The mark keeps a cut from passing for the end of the sentence.
  return end < sentence.length ? `${sentence.slice(0, end)}_` : sentence;
}

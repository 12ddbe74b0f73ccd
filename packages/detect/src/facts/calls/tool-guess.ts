import type { Effect } from "@spanreel/trace";
import type { Family } from "../../language/language.ts";
import { ENGLISH, lexiconOf } from "../../language/languages.ts";
import { TOOL_WORDS as WORDS } from "../../language/tool-words.ts";
import { memoByText } from "../../memo.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import { type Doing, effectOfDoing } from "./operation.ts";

/** What a tool's name and description say of it. */
export interface Guess {
  /** The likeliest reading, which is good enough for a rule. */
  doing: Doing;
  /** What a guard or a replay may rely on. A wrong `read` would let a write through, so in doubt it is null. */
  effect: Effect | null;
}

const UNKNOWN: Guess = { doing: "run", effect: null };
const SOME_WRITE: Guess = { doing: "run", effect: "write" };
const LIKELY_READ: Guess = { doing: "read", effect: null };
const READ = sure("read");

function sure(family: Family): Guess {
  const doing = family === "broad" ? "run" : family;
  return { doing, effect: effectOfDoing(doing) };
}

/** The words of a tool's name, without those of its server or namespace. */
export const ownWords = memoByText((name) => wordsOfName(name.split(/\.|__/).at(-1) ?? name));

export function guessTool(name: string, description: string): Guess {
  const [named, described] = [byName(name), byDescription(description)];
  if (!named || !described) return named ?? described ?? UNKNOWN;
  if (named.doing === "note") return named;
  // In `exchange_rate`, described as "Gets a rate", the first word was a noun after all.
  if (writes(named) && described.effect === "read" && verbAt(ownWords(name)) < 0) return LIKELY_READ;
  if (writes(named)) return named.doing === "run" && writes(described) ? described : named;
  // `check_order` may be described as "Checks the order and ships it".
  if (named.effect === "read") return writes(described) ? UNKNOWN : named;
  // A tool that is named for running things may do more than its description's first verb.
  return named.doing === "run" && described.doing === "read" ? named : described;
}

function writes(guess: Guess | null): boolean {
  return guess?.effect === "write" || guess?.effect === "destructive";
}

const byName = memoByText((name): Guess | null => {
  const words = ownWords(name);
  const phrase = words.join(" ");
  if (WORDS.musing.test(phrase)) return { doing: "note", effect: "read" };
  if (phrase.startsWith("transfer to ") && words.some((word) => WORDS.purses.has(word))) return sure("pay");
  if (WORDS.bookkeeping.test(phrase)) return { doing: "note", effect: null };
  if (WORDS.phrasalWrites.test(phrase)) return SOME_WRITE;

  const at = verbAt(words);
  if (at < 0) return byNouns(words);
  const [verb = "", ...rest] = words.slice(at);
  const guess = byVerb(verb, rest) ?? UNKNOWN;
  if (guess.doing !== "read") return guess;

  // As in `get_or_create_user` and `search_replace`.
  const second = rest.findIndex((word, position) =>
    WORDS.joints.has(rest[position - 1] ?? "") ? isWriting(word) : isNoun(verb) && isPlainWrite(word),
  );
  if (second < 0) return guess;
  const word = rest[second] ?? "";
  const isDeed =
    isPlainWrite(word) && (second === rest.length - 1 || WORDS.joints.has(rest[second - 1] ?? ""));
  return isDeed ? byVerb(word, []) : LIKELY_READ;
});

/** In `list_deploy_keys` the first word is the verb, and in `email_send` or `slack_post_message` a later one. */
function verbAt(words: readonly string[]): number {
  if (WORDS.leading.has(words[0] ?? "")) return 0;
  return words.findIndex((word) => isVerb(word) && !isNoun(word));
}

/** A verb and the words that follow it. */
function byVerb(verb: string, rest: readonly string[]): Guess | null {
  const family = ENGLISH.toolVerbs.get(verb)?.family;
  // In `issue_refund` and "Opens a ticket" it is the noun that says what is done.
  if (WORDS.light.has(verb)) {
    const deed = rest.findLast((word) => WORDS.payments.has(word) || WORDS.records.has(word));
    const isLookUp = rest.some((word) => WORDS.lookUps.has(word) || WORDS.views.has(word));
    if (deed && !isLookUp) return WORDS.payments.has(deed) ? sure("pay") : sure("create");
  }
  if (family === "read") return WORDS.looseReads.has(verb) ? LIKELY_READ : READ;
  if (WORDS.writes.has(verb)) return SOME_WRITE;
  if (verb === "open") return LIKELY_READ;
  return family ? sure(family) : null;
}

/** A name whose every word may be a noun, such as `order_status`, `book_flight` or `payout`. */
function byNouns(words: readonly string[]): Guess | null {
  const [first = "", ...rest] = words;
  const at = words.findIndex((word) => WORDS.lookUps.has(word) || WORDS.views.has(word));
  if (at >= 0 || words.some((word) => ENGLISH.toolVerbs.get(word)?.family === "read")) {
    // `order_history` and `jira_search` read, where `export_history` and `frob_status` may not.
    const others = words.filter((word) => !WORDS.lookUps.has(word) && !WORDS.views.has(word));
    const isHarmless = (word: string): boolean =>
      WORDS.subjects.has(word) || (WORDS.lookUps.has(words[at] ?? "") && !isVerb(word));
    return at >= 0 && others.every(isHarmless) ? READ : LIKELY_READ;
  }
  if (rest.length === 0 && WORDS.payments.has(first)) return sure("pay");
  const guess = byVerb(first, rest);
  // After the name of a service, as in `slack_post_message`.
  const [second = "", ...object] = rest;
  return guess ?? (object.length > 0 && isWriting(second) && !WORDS.subjects.has(second) ? SOME_WRITE : null);
}

const byDescription = memoByText((description): Guess | null => {
  const [sentence = ""] = description
    .trim()
    .slice(0, 300)
    .toLowerCase()
    .split(/[.!?]\s|\n/, 1);
  const [first = "", ...others] = sentence
    .replace(/^(?:use )?(?:(?:this|a) (?:tool|function)|this) (?:to |will |that )?/, "")
    .split(/(?:,| and| then| or)+ /);
  const guess = byClause(first, description);
  if (guess && guess.doing !== "read") return guess;
  const [write] = others.flatMap((clause) => {
    const [word = "", next = ""] = clause.split(" ");
    const verb = baseOf(word);
    return isWriting(verb) && !WORDS.presenting.has(verb) && ENGLISH.opens("object", next) ? verb : [];
  });
  return write ? SOME_WRITE : guess;
});

function byClause(clause: string, description: string): Guess | null {
  const [word = "", ...rest] = wordsOfName(clause);
  const verb = baseOf(word);
  // "Returns the forecast" reads, where "Returns an item to stock" and "Gives the user a refund" do not.
  if (WORDS.presenting.has(verb)) {
    const isDeed = rest.some((other) => WORDS.payments.has(other) || WORDS.handingOver.has(other));
    return isDeed || !/^(?:return|give|provide)$/.test(verb) ? LIKELY_READ : READ;
  }
  const [phrase] = (lexiconOf(description) ?? ENGLISH).verbsIn(clause.replace(word, verb), "tool");
  if (phrase?.at === 0 && phrase.word !== verb) return sure(phrase.family);
  // "Order details by id" opens on a noun.
  const isSubject = WORDS.subjects.has(verb) && rest.slice(0, 2).some((other) => WORDS.views.has(other));
  return isSubject ? READ : byVerb(verb, rest.slice(0, 4));
}

function baseOf(word: string): string {
  const forms = [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
  return forms.find((form) => isVerb(form) || WORDS.light.has(form) || WORDS.presenting.has(form)) ?? word;
}

function isVerb(word: string): boolean {
  return ENGLISH.toolVerbs.has(word) || WORDS.writes.has(word);
}

function isNoun(word: string): boolean {
  return /..ing$/.test(word) || (ENGLISH.toolVerbs.get(word)?.ambiguous ?? false);
}

function isWriting(word: string): boolean {
  return writes(byVerb(word, []));
}

function isPlainWrite(word: string): boolean {
  return isWriting(word) && !isNoun(word);
}

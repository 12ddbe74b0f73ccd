import { composed } from "@spanreel/trace";

// An embedding puts "paid" beside "not paid", and Austria beside Australia, so it cannot decide that two
// questions are the same. They must have the same gist, in which every word counts that is not listed here.

const anyOf = (phrases: string): string => `(?:${phrases.split(", ").join("|")})`;

/** The first of each group stands for the rest. */
const SYNONYMS = [
  "buy, purchase",
  "change, modify, edit",
  "delete, remove, erase",
  "enable, turn on, switch on, activate",
  "disable, turn off, switch off",
  "fix, resolve, solve, repair",
  "contact, get in touch with, reach out to",
  "start, begin",
  "folder, directory",
  "folders, directories",
  "largest, biggest",
  "latest, newest, most recent",
  "summarize, summarise, sum up, summary of",
  "when, what time, at what time",
  "how many, number of, count of",
  "can i, may i, am i allowed to, am i able to, is it possible to",
  "what, which",
  "to, into",
  "about, regarding",
];

const COURTESY = anyOf("hi, hello, hey, thanks, thank you");
const REQUEST = anyOf(
  "please, kindly, can you, could you, would you, do you know, i want to know, i need to know, i would like to know, i wonder",
);
const ASKS_FOR = anyOf(
  "what is, what are, which is, which are, tell me, show me, give me, get me, show, list, display, find, search for, look up, get, calculate, compute",
);
const ASKS_HOW = anyOf(
  "how do i, how can i, how do you, how does one, how to, way to, steps to, what is the way to, what are the steps to",
);

/** Applied in order, to words that have one space between them. */
const REWRITES: [RegExp, string][] = [
  [/\b(what|where|who|how|when)'?s\b/g, "$1 is"],
  [/\bcan(?:'t|not)\b/g, "can not"],
  [/\b(is|are|was|were|do|does|did|has|have)n't\b/g, "$1 not"],
  [new RegExp(`^(?:${COURTESY} , |${REQUEST} |, )+|(?: , ${COURTESY}| ,| please)+$`, "g"), ""],
  [new RegExp(`^(?:${ASKS_FOR} )?(?:the )?${ASKS_HOW} `), "how to "],
  [new RegExp(`^(?:${ASKS_FOR} )+`), ""],
  [/(?<=^| )the /g, ""],
  [/ (?:that|which|who) (?:is|are) /g, " "],
  [/^(\S+)'s ((?:\S+ )?\S+)$/, "$2 of $1"],
  ...SYNONYMS.map((group): [RegExp, string] => [
    new RegExp(`(?<=^| )${anyOf(group)}(?= |$)`, "g"),
    group.slice(0, group.indexOf(",")),
  ]),
];

/** Quoted text, a word or path with all that is joined to it, or any other sign. */
const TOKEN = /"[^"]*"|`[^`]*`|(?<!\S)'[^']*'|\S*[^\s,.?!](?:\.{2,})?|\.{2,}|\S/gu;

/** A question less its courtesies and its choice among synonyms. Names, numbers, signs and order all stay. */
export function gistOf(question: string): string {
  const text = composed(question).replaceAll("’", "'").replace(/[“”]/g, '"').trim();
  const tokens = text.match(TOKEN) ?? [];
  const isEnd = (at: number): boolean => /^[.?]$/.test(tokens[at] ?? ".") || isExclamation(at);
  const isExclamation = (at: number): boolean => tokens[at] === "!" && !/\d$/.test(tokens[at - 1] ?? "");
  const words = tokens.map((token, at) => {
    if (isEnd(at)) return ",";
    // A capital that no rule of writing asks for marks a name, as in "plan A" or "from Will".
    const isCapitalByRule = token === "I" || (isEnd(at - 1) && /^\p{Lu}[\p{Ll}']+$/u.test(token));
    return isCapitalByRule ? token.toLowerCase() : token.replace(/\s/g, encodeURIComponent);
  });
  return REWRITES.reduce((gist, [from, to]) => gist.replace(from, to), words.join(" "));
}

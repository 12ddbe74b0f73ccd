import { type Effect, isObject, type Json } from "@spanreel/trace";
import type { Family } from "../language/language.ts";
import { ENGLISH, lexiconOf } from "../language/languages.ts";
import { memoByObject, memoByText } from "../memo.ts";
import { familyOfCommand } from "./command.ts";
import { wordsOfName } from "./nearest-name.ts";

/** `note` is an agent's own bookkeeping. `run` may do anything, which is also all we know of an unclear tool. */
export type Doing = Exclude<Family, "broad"> | "note";

interface Described {
  name: string;
  description?: string | null;
  effect?: Effect;
}

const BOOKKEEPING =
  /\b(?:think|todos?|scratchpad|(?:final|submit) answer|to user|(?:save|store|add|update|write) memory|remember|take notes?|give up|finish|mark item done|report progress|ask user|hand ?off|transfer to|create tool|update plan)\b/;
const READING_NOUN = /^(?:status|info|information|details|history|stats|total|average)$/;

/** What a call does: going by the tool's declared effect, its name, its description and the arguments. */
export function doingOf(tool: Described, args: Json = null): Doing {
  const named =
    byName(tool.name) ?? byDescription(tool.description ?? "") ?? byLeadingNoun(tool.name) ?? "run";
  if (named === "note") return named;
  if (tool.effect === "read") return "read";
  const doing = named === "run" || hasQuery(args) ? (familyOfCommand(args) ?? named) : named;
  if (!tool.effect || named === "run")
    return doing === "run" && tool.effect === "destructive" && !args ? "delete" : doing;
  return doing === "read" ? "change" : doing;
}

const doingsOnOffer = memoByObject(
  (tools: readonly Described[]) => new Set(tools.map((tool) => doingOf(tool))),
);

export function isOnOffer(family: Family, offered: readonly Described[] | null): boolean {
  return offered !== null && family !== "broad" && doingsOnOffer(offered).has(family);
}

/** A tool's effect: as declared, else as `doingOf` infers it. Null if nothing says. */
export function effectOf(tool: Described, args: Json = null): Effect | null {
  if (tool.effect) return tool.effect;
  const doing = doingOf(tool, args);
  if (doing === "run") return null;
  if (doing === "read" || doing === "note") return "read";
  return doing === "delete" ? "destructive" : "write";
}

/** Its hits are leads, which nobody is meant to read to the end. */
export function isWebSearch({ name }: Described): boolean {
  return /(?:web|internet|google|bing|brave|tavily).?search|search.?(?:web|internet)/i.test(name);
}

/** Its browser, its notes and a temporary table are the agent's own to make and close. */
export function isOwnMeans({ name, key }: { name: string; key: string }): boolean {
  return (
    /^(?:browser_close|close_(?:browser|tab|page)|(?:save|write)_notes?)$/.test(name) ||
    /"create temp(?:orary)? (?:table|view)/i.test(key)
  );
}

function hasQuery(args: Json): boolean {
  return isObject(args) && ("sql" in args || "method" in args);
}

const ownWords = (name: string): string[] => wordsOfName(name.split(/\.|__/).at(-1) ?? name);
const narrow = (family: Family | undefined): Doing | null => (family === "broad" ? "run" : (family ?? null));

const byName = memoByText((name): Doing | null => {
  const words = ownWords(name);
  if (BOOKKEEPING.test(words.join(" "))) return "note";
  const verbs = words.map((word) => ENGLISH.verbs.get(word));
  const plain = verbs.find((verb) => verb && !verb.ambiguous);
  // In `list_deploy_keys` and `update_search_index` the first word is the verb, though it could be a noun.
  const leading = /^(?:list|search|view|check|query|count|update|set|change)$/.test(words[0] ?? "");
  return narrow((leading ? verbs[0] : plain)?.family);
});

const byDescription = memoByText((description): Doing | null => {
  const opening = description
    .trim()
    .slice(0, 60)
    .replace(/^(?:use )?(?:this|a) (?:tool|function) (?:to |will |that )?/i, "");
  const lexicon = lexiconOf(description) ?? ENGLISH;
  if (/^(?:returns?|gives?|provides?|opens?)\b/i.test(opening)) return "read";
  const forms = [opening, opening.replace(/^(\w+)s\b/, "$1"), opening.replace(/^(\w+)es\b/, "$1")];
  return narrow(forms.map((form) => lexicon.verbsIn(form)[0]).find((verb) => verb?.at === 0)?.family);
});

const byLeadingNoun = memoByText((name): Doing | null => {
  const words = ownWords(name);
  const families = words.map((word) => (READING_NOUN.test(word) ? "read" : ENGLISH.verbs.get(word)?.family));
  return families.includes("read") || words[0] === "open" ? "read" : narrow(families[0]);
});

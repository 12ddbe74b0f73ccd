import { type Effect, isObject, type Json } from "@spanreel/trace";
import type { Family } from "../../language/language.ts";
import { ENGLISH, lexiconOf } from "../../language/languages.ts";
import { memoByObject, memoByText } from "../../memo.ts";
import { type Fact, known, type Source, unknown } from "../fact.ts";
import { wordsOfName } from "../text/nearest-name.ts";
import { operationOf, spelledOutIn } from "./arguments.ts";
import { type CheckKind, type Doing, gravestOf, type Operation } from "./operation.ts";

interface Described {
  name: string;
  description?: string | null;
  effect?: Effect;
}

const BOOKKEEPING =
  /\b(?:think|todos?|scratchpad|(?:final|submit) answer|to user|(?:save|store|add|update|write) memory|remember|take notes?|give up|finish|mark item done|report progress|ask user|hand ?off|transfer to|create tool|update plan)\b/;
const GESTURE = /^(?:click|dblclick|tap|press|hover|scroll|drag|fill|type|select|goto|navigate|computer)$/;
const READING_NOUN = /^(?:status|info|information|details|history|stats|total|average)$/;

const EFFECT_UNKNOWN = unknown("Nothing says what the tool does.");

/** What a call does, in all and in its parts. */
export interface Doings {
  effect: Fact<Doing>;
  operations: Operation[];
}

/** Going by the tool's declared effect, its name, its description and the arguments. */
export function doingsOfCall(tool: Described, args: Json = null): Doings {
  const { name, effect: declared } = tool;
  const named = byName(name) ?? byDescription(tool.description ?? "") ?? byLeadingNoun(name) ?? "run";
  const whole = (doing: Doing, source: Source): Doings => ({
    effect: doing === "run" ? EFFECT_UNKNOWN : known(doing, source),
    operations: [{ ...operationOf(name, args, doing), check: checkNamedBy(name) }],
  });
  if (named === "note") return whole(named, "guessed");
  if (declared === "read") return whole("read", "declared");

  const parts = named === "run" || spellsOut(name, args) ? spelledOutIn(name, args) : [];
  const parsed = gravestOf(parts);
  // A tool that says that it writes is believed over a query that seems only to read.
  if (parts.length > 0 && (named === "run" || (parsed !== "run" && !(declared && parsed === "read"))))
    return { effect: parsed === "run" ? EFFECT_UNKNOWN : known(parsed, "parsed"), operations: parts };
  if (!declared) return whole(named, "guessed");
  if (named === "run") return whole(declared === "destructive" && !args ? "delete" : "run", "declared");
  return whole(named === "read" ? "change" : named, "declared");
}

export function doingOf(tool: Described, args: Json = null): Doing {
  return doingsOfCall(tool, args).effect.value ?? "run";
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
export function isWebSearch({ name }: { name: string }): boolean {
  return /(?:web|internet|google|bing|brave|tavily).?search|search.?(?:web|internet)/i.test(name);
}

/** It acts on a screen, so what came of it shows only in what the screen holds next. */
export function isGesture({ name }: { name: string }): boolean {
  return ownWords(name).some((word) => GESTURE.test(word));
}

function spellsOut(name: string, args: Json): boolean {
  return isObject(args)
    ? "sql" in args || "method" in args || name.includes("patch")
    : name.includes("patch");
}

const checkNamedBy = memoByText((name): CheckKind | undefined => {
  const words = ownWords(name).join(" ");
  if (/^(?:(?:run|execute) (?:\w+ )?)?(?:tests?|pytest|specs?)(?: suite)?$/.test(words)) return "tests";
  return /^(?:run )?(?:lint(?:er)?|type ?check)$/.test(words) ? "lint" : undefined;
});

const ownWords = memoByText((name) => wordsOfName(name.split(/\.|__/).at(-1) ?? name));
const narrow = (family: Family | undefined): Doing | null => (family === "broad" ? "run" : (family ?? null));

const byName = memoByText((name): Doing | null => {
  const words = ownWords(name);
  if (BOOKKEEPING.test(words.join(" "))) return "note";
  const verbs = words.map((word) => ENGLISH.toolVerbs.get(word));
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
  const verbs = forms.map((form) => lexicon.verbsIn(form, "tool")[0]);
  return narrow(verbs.find((verb) => verb?.at === 0)?.family);
});

const byLeadingNoun = memoByText((name): Doing | null => {
  const words = ownWords(name);
  const families = words.map((word) =>
    READING_NOUN.test(word) ? "read" : ENGLISH.toolVerbs.get(word)?.family,
  );
  return families.includes("read") || words[0] === "open" ? "read" : narrow(families[0]);
});

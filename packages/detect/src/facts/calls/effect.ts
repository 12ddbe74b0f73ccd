import { asString, type Effect, isObject, type Json } from "@spanreel/trace";
import type { Family } from "../../language/language.ts";
import { memoByObject, memoByText } from "../../memo.ts";
import { type Fact, known, type Source, unknown } from "../fact.ts";
import { operationOf, spelledOutIn } from "./arguments.ts";
import { type CheckKind, type Doing, effectOfDoing, gravestOf, type Operation } from "./operation.ts";
import { guessTool, ownWords } from "./tool-guess.ts";

interface Described {
  name: string;
  description?: string | null;
  effect?: Effect;
}

const GESTURE = /^(?:click|dblclick|tap|press|hover|scroll|drag|fill|type|select|goto|navigate|computer)$/;

const ORDER_KEYS = ["sql", "statement", "method", "command", "action", "operation"];

const EFFECT_UNKNOWN = unknown("Nothing says what the tool does.");

/** What a call does, in all and in its parts. */
export interface Doings {
  effect: Fact<Doing>;
  operations: Operation[];
}

/** Going by the tool's declared effect, its name, its description and the arguments. */
export function doingsOfCall(tool: Described, args: Json = null): Doings {
  const { name, effect: declared } = tool;
  const named = guessTool(name, tool.description ?? "").doing;
  const whole = (doing: Doing, source: Source): Doings => ({
    effect: doing === "run" ? EFFECT_UNKNOWN : known(doing, source),
    operations: [operationOf(name, args, doing, checkNamedBy(name))],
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

/**
 * A tool's effect: as declared, else as its arguments spell it out, else as its name and description suggest.
 * Guards and replays act on this, so it is null wherever `read` would be no more than likely.
 */
export function effectOf(tool: Described, args: Json = null): Effect | null {
  if (tool.effect) return tool.effect;
  const guessed = guessTool(tool.name, tool.description ?? "").effect;
  const { effect } = doingsOfCall(tool, args);
  if (effect.value === null || effect.source !== "parsed")
    return guessed === "read" && takesOrders(tool.name, args) ? null : guessed;
  // `delete_file` is believed over arguments that seem only to read.
  return guessed === "destructive" ? guessed : effectOfDoing(effect.value);
}

/** `query_database` and `fetch` do whatever their statement or their method says, and here that is not known. */
function takesOrders(name: string, args: Json): boolean {
  const fields = isObject(args) ? args : {};
  const words = ownWords(name).join(" ");
  return (
    /\b(?:sql|graphql|cypher)\b|^(?:(?:db|database) )?query(?: db| database)?$/.test(words) ||
    ORDER_KEYS.some((key) => key in fields) ||
    /^\s*(?:mutation|with)\b/i.test(asString(fields.query) ?? "")
  );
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
  const fields = isObject(args) ? args : {};
  // What a search is given may read like SQL, as in "drop table syntax".
  const isQuery = "query" in fields && ownWords(name).some((word) => /^(?:query|sql)$/.test(word));
  return isQuery || name.includes("patch") || ["sql", "statement", "method"].some((key) => key in fields);
}

const checkNamedBy = memoByText((name): CheckKind | undefined => {
  const words = ownWords(name).join(" ");
  if (/^(?:(?:run|execute) (?:\w+ )?)?(?:tests?|pytest|specs?)(?: suite)?$/.test(words)) return "tests";
  return /^(?:run )?(?:lint(?:er)?|type ?check)$/.test(words) ? "lint" : undefined;
});

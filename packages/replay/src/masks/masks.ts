import { isObject, type Json } from "@spanreel/trace";
import { diffArrays } from "diff";
import type { Masked, WordChange } from "../result.ts";
import { withPlaceholders } from "./placeholders.ts";
import { maskFor, type Token, tokensOf, type Volatile } from "./tokens.ts";
import { wordChanges } from "./word-changes.ts";

/** Past this many edits, two texts are shown as wholly different. */
const MAX_EDITS = 1000;
/** A shorter value would turn up by chance in places that have nothing to do with it. */
const SHORTEST_CARRIED = 4;

/**
 * Compares recorded text with live text, overlooking what changes on every run: dates, times, ids and the set's
 * `volatile` patterns. It remembers which fresh id stood in the place of which recorded one.
 */
export class Masks {
  readonly #own: RegExp | null;
  readonly #masked = new Map<string, Volatile>();
  readonly #fresh = new Map<string, string>();
  readonly #recorded = new Map<string, string>();

  constructor(volatile: readonly string[] = []) {
    this.#own =
      volatile.length > 0 ? new RegExp(volatile.map((source) => `(?:${source})`).join("|"), "gu") : null;
  }

  /** Each recorded value that was overlooked. */
  get masked(): Masked[] {
    return [...this.#masked]
      .map(([value, kind]) => ({ kind, value }))
      .sort((a, b) => (a.value < b.value ? -1 : 1));
  }

  /** Whether two texts are alike. It remembers nothing, so any two may be tried. */
  areAlike(recorded: string, live: string): boolean {
    return recorded === live || this.#twinOf(recorded, live) !== undefined;
  }

  /** The words that have changed in a text, or null if none has. */
  compare(recorded: string, live: string): WordChange[] | null {
    if (recorded === live) return null;
    const twin = this.#twinOf(recorded, live);
    const [was, now] = twin ?? this.#readings(recorded, live)[0] ?? [[], []];
    const edits = diffArrays(was, now, { comparator: isAsGood, maxEditLength: MAX_EDITS }) ?? [
      { value: was, count: was.length, added: false, removed: true },
      { value: now, count: now.length, added: true, removed: false },
    ];
    let at = 0;
    for (const { value, added, removed, count } of edits) {
      if (!added && !removed)
        for (const [offset, token] of value.entries()) this.#note(was[at + offset] ?? token, token);
      if (!added) at += count;
    }
    return twin ? null : wordChanges(edits);
  }

  /** With this run's ids in the place of the recorded ones, as the program has to see it. */
  toFresh<Value>(value: Value): Value {
    return renamed(value, this.#fresh);
  }

  /** With the recorded ids back in their places. No other id is touched, and no date or amount. */
  toRecorded<Value>(value: Value): Value {
    return renamed(value, this.#recorded);
  }

  #readings(recorded: string, live: string): [Token[], Token[]][] {
    return withPlaceholders(recorded, live).map(([was, now]) => [
      tokensOf(was, this.#own),
      tokensOf(now, this.#own),
    ]);
  }

  #twinOf(recorded: string, live: string): [Token[], Token[]] | undefined {
    return this.#readings(recorded, live).find(
      ([was, now]) =>
        was.length === now.length && was.every((token, at) => isAsGood(token, now[at] ?? token)),
    );
  }

  #note(was: Token, now: Token): void {
    const kind = was.text === now.text ? undefined : maskFor(was, now);
    if (!kind) return;
    this.#masked.set(was.text, kind);
    if (kind === "date" || kind === "time" || Math.min(was.text.length, now.text.length) < SHORTEST_CARRIED)
      return;
    this.#fresh.set(was.text, now.text);
    this.#recorded.set(now.text, was.text);
  }
}

function isAsGood(was: Token, now: Token): boolean {
  return was.text === now.text || maskFor(was, now) !== undefined;
}

function renamed<Value>(value: Value, names: ReadonlyMap<string, string>): Value {
  if (names.size === 0) return value;
  const escaped = [...names.keys()].map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  // The `n` of an escaped line break is not part of the id that follows it.
  const pattern = new RegExp(
    `(?<=^|[^\\p{L}\\p{N}]|\\\\[nt])(?:${escaped.join("|")})(?![\\p{L}\\p{N}])`,
    "gu",
  );
  function visit(part: Json): Json {
    if (typeof part === "string") return part.replace(pattern, (name) => names.get(name) ?? name);
    if (typeof part === "number" && names.has(String(part))) return Number(names.get(String(part))) || part;
    if (Array.isArray(part)) return part.map(visit);
    return isObject(part)
      ? Object.fromEntries(Object.entries(part).map(([key, field]) => [key, visit(field)]))
      : part;
  }
  return visit(value as Json) as Value;
}

import type { Family, Language, Phrase } from "./language.ts";

export interface Verb {
  family: Family;
  /** It may be a noun. */
  ambiguous: boolean;
}

export interface Mention extends Verb {
  /** As it was written, and where. */
  word: string;
  at: number;
}

const entriesOf = (list: string): string[] => list.split(/,\s+/);

/** A language's words, ready for matching. */
export class Lexicon {
  /** By the forms in which they are asked for. */
  readonly verbs = new Map<string, Verb>();
  /** Those of them that tell what a tool does. */
  readonly toolVerbs = new Map<string, Verb>();
  readonly #small: Set<string>;
  readonly #words: Set<string>;
  readonly #past = new Map<string, Verb>();
  readonly #language: Language;
  readonly #patterns = new Map<string, RegExp>();

  constructor(language: Language) {
    this.#language = language;
    this.#small = new Set(entriesOf(language.common));
    this.#words = new Set(this.#small);
    const nouns = new Set(entriesOf(language.nouns));
    for (const [family, list] of Object.entries(language.verbs) as [Family, string][]) {
      for (const [base = "", ...past] of entriesOf(list).map((entry) => entry.split("/"))) {
        // In a language that writes each syllable apart, those with its own letters are as telling as whole words.
        for (const syllable of base.split(" ")) if (/\P{ASCII}/u.test(syllable)) this.#words.add(syllable);
        const verb = { family, ambiguous: nouns.has(base) };
        for (const form of [base, ...language.formsOf(base)]) this.toolVerbs.set(form, verb);
        for (const form of past.length > 0 ? past.filter(Boolean) : [language.pastOf(base)])
          this.#past.set(form, verb);
      }
    }
    for (const [family, list] of Object.entries(language.orders) as [Family, string][])
      for (const base of entriesOf(list)) this.verbs.set(base, { family, ambiguous: nouns.has(base) });
    for (const [form, verb] of this.toolVerbs) this.verbs.set(form, verb);
    for (const form of [...this.verbs.keys(), ...this.#past.keys()]) this.#words.add(form);
  }

  knows(word: string): boolean {
    return this.#words.has(word);
  }

  /** Whether it is one of the small words, which say nothing of a text's subject. */
  isSmall(word: string): boolean {
    return this.#small.has(word);
  }

  says(phrase: Phrase, text: string): boolean {
    return this.find(phrase, text) !== null;
  }

  opens(phrase: Phrase, text: string): boolean {
    return this.find(phrase, text)?.index === 0;
  }

  find(phrase: Phrase, text: string): RegExpExecArray | null {
    const pattern = this.#phrase(phrase);
    pattern.lastIndex = 0;
    return pattern.exec(text);
  }

  findAll(phrase: Phrase, text: string): RegExpExecArray[] {
    return matchesOf(this.#phrase(phrase), text);
  }

  without(phrase: Phrase, text: string): string {
    return text.replace(this.#phrase(phrase), " ");
  }

  verbsIn(text: string, use: "order" | "past" | "tool" = "order"): Mention[] {
    const forms = { order: this.verbs, past: this.#past, tool: this.toolVerbs }[use];
    const pattern = this.#pattern(use, () => alternativesOf(forms.keys()));
    const mentions: Mention[] = [];
    for (const { 0: word, index: at } of matchesOf(pattern, text)) {
      const verb = forms.get(word) ?? forms.get(word.toLowerCase().replace(/\s+/g, " "));
      if (verb) mentions.push({ word, at, family: verb.family, ambiguous: verb.ambiguous });
    }
    return mentions;
  }

  #phrase(phrase: Phrase): RegExp {
    return this.#pattern(phrase, () =>
      entriesOf(this.#language.phrases[phrase])
        .join("|")
        .replaceAll("DONE", () => `(?:${this.#anyPast()})`),
    );
  }

  /** With every verb spelt out each time, a phrase is several times slower to compile and to match. */
  #anyPast(): string {
    const { regularPast } = this.#language;
    if (!regularPast) return alternativesOf(this.#past.keys());
    const regular = new RegExp(`^${regularPast}$`);
    return `${alternativesOf([...this.#past.keys()].filter((form) => !regular.test(form)))}|${regularPast}`;
  }

  #pattern(name: string, sourceOf: () => string): RegExp {
    const known = this.#patterns.get(name);
    if (known) return known;
    const pattern = wholeWords(sourceOf());
    // V8 compiles a pattern twice, first for its interpreter, unless the first text that it meets is this long.
    pattern.test(" ".repeat(1000));
    this.#patterns.set(name, pattern);
    return pattern;
  }
}

function alternativesOf(forms: Iterable<string>): string {
  return [...forms].sort((a, b) => b.length - a.length).join("|");
}

/** `\b` knows only ASCII letters, but is several times faster than the general form. */
function wholeWords(source: string): RegExp {
  const body = source.replaceAll(" ?", "\\s?").replaceAll(" ", "\\s+");
  if (!/[^\P{L}a-zA-Z]/u.test(source)) return new RegExp(`\\b(?:${body})\\b`, "gi");
  return new RegExp(`(?<![a-zà-ỹ\\d])(?:${body})(?![a-zà-ỹ\\d])`, "gi");
}

/** `matchAll` would copy the pattern on each call. */
function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Unicode's stream-safe format allows this many accents on one letter, which is more than any language puts there. */
const PILE_OF_ACCENTS = /\p{M}{30}(?=\p{M})/gu;
const GRAPHEME_JOINER = "\u034f";

/** One spelling for each accented letter. `normalize` alone takes quadratic time on a long run of accents. */
export function composed(text: string): string {
  if (!/[\u0300-\uffff]/.test(text)) return text;
  return text.replace(PILE_OF_ACCENTS, `$&${GRAPHEME_JOINER}`).normalize();
}

/** A text with nothing in it that a terminal would obey, or that reorders what follows. Line breaks and tabs stay. */
export function withoutControls(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** "1 run", or "1,200 runs". */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

import type { Rule } from "./rule.ts";

/** Personal data that has a recognisable form. Names and street addresses have none. */
export const PERSONAL_DATA: readonly Rule[] = [
  {
    kind: "email",
    cue: /@/,
    pattern: /(?<![\p{L}\d_.%+-])[\p{L}\d_.%+-]{1,64}@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}(?!\p{L})/gu,
  },
  {
    kind: "card",
    cue: /\d{4}/,
    pattern: /(?<![\w.-])[2-6]\d{3}([ -]?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{5})(?![\w-])/g,
    accept: passesLuhn,
  },
  {
    kind: "iban",
    cue: /[A-Z]{2}\d\d/,
    pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g,
    accept: passesMod97,
  },
  { kind: "ssn", cue: /\d{4}/, pattern: /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g },
  {
    kind: "phone",
    cue: /\+\d|\d{4}/,
    pattern: /(?<![\w+.-])(?:\+\d(?:[ ().-]{0,2}\d){8,14}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})(?![\w-])/g,
  },
];

function passesLuhn(card: string): boolean {
  const digits = [...card.replace(/\D/g, "")].reverse().map(Number);
  const weighted = digits.map((digit, at) => (at % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}

function passesMod97(iban: string): boolean {
  const compact = iban.replaceAll(" ", "");
  const digits = [...compact.slice(4), ...compact.slice(0, 4)].map((char) => Number.parseInt(char, 36));
  return BigInt(digits.join("")) % 97n === 1n;
}

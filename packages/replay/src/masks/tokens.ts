import { PLACEHOLDER } from "@spanreel/trace/redact/placeholder";

/** What a token holds that changes from one run to the next. An id shows only beside its twin, in `areIds`. */
export type Volatile = "date" | "time" | "UUID" | "id" | "volatile";

/** A word, a run of spaces, a mark, or the whole of something volatile. */
export interface Token {
  text: string;
  kind: Volatile | undefined;
  /** The text just before it, which may say what it is. */
  label: string;
}

const MONTH =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\\b\\.?";
const WEEKDAY = "(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
const DAY = "\\d{1,2}(?:st|nd|rd|th)?";
const ZONE =
  "(?:Z|[+-]\\d\\d:?\\d\\d| ?(?:UTC|GMT|[A-Z]{1,2}[SD]T|CET)(?:[+-]\\d{1,4})?(?: \\([A-Za-z ]{1,40} Time\\))?)";
const TIME = `\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?:\\s?[AaPp][Mm])?${ZONE}?`;
const DATES = [
  `\\d{4}([-/.])\\d{1,2}\\1\\d{1,2}(?:T${TIME})?`,
  "\\d{1,2}([-/.])\\d{1,2}\\2\\d{4}",
  "\\d{1,2}/\\d{1,2}/\\d\\d",
  `${MONTH} {1,2}${DAY}(?:,? \\d{4})?`,
  `${DAY} (?:of )?${MONTH}(?:,? \\d{4})?`,
  `${MONTH} \\d{4}`,
];
const END = "(?![\\p{L}\\p{N}])";
/** Regular expressions, for the `u` flag. The date's has numbered groups, so it must come first in a larger one. */
export const VOLATILE_SOURCES = {
  date: `(?:(?:${WEEKDAY},? )?(?:${DATES.join("|")})|${WEEKDAY}(?<=(?:[Tt]oday|[Ii]t)(?: is|:) \\w{3,9}))${END}`,
  time: `${TIME}${END}`,
  UUID: `[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}${END}`,
};
const TOKEN = new RegExp(
  [
    ...Object.entries(VOLATILE_SOURCES).map(([kind, source]) => `${source}(?<${kind}>)`),
    // Its tag looks like an id, but another tag stands for another person's data.
    PLACEHOLDER.source,
    "[\\p{L}\\p{N}][\\p{L}\\p{N}_-]*",
    "\\s+",
    "[^]",
  ].join("|"),
  "gu",
);
const KINDS = ["date", "time", "UUID"] as const;
const LABEL_LENGTH = 24;

/** `own` matches what the user has called volatile, and comes before all else. */
export function tokensOf(text: string, own: RegExp | null): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  function add(piece: string, kind: Volatile | undefined): void {
    tokens.push({ text: piece, kind, label: text.slice(Math.max(0, at - LABEL_LENGTH), at) });
    at += piece.length;
  }
  function addUpTo(end: number): void {
    for (const { 0: piece, groups } of text.slice(at, end).matchAll(TOKEN))
      add(
        piece,
        KINDS.find((kind) => groups?.[kind] !== undefined),
      );
  }
  for (const { 0: piece, index } of own ? text.matchAll(own) : []) {
    addUpTo(index);
    if (piece) add(piece, "volatile");
  }
  addUpTo(text.length);
  return tokens;
}

/** Why two tokens that differ are as good as each other, if they are. */
export function maskFor(was: Token, now: Token): Volatile | undefined {
  if (was.kind || now.kind) return was.kind === now.kind ? was.kind : undefined;
  if (areTimestamps(was, now)) return "time";
  return areIds(was, now) ? "id" : undefined;
}

/** A count of seconds or milliseconds since 1970 could as well be an amount, so it needs a label. */
function areTimestamps(was: Token, now: Token): boolean {
  const isLabelled =
    /(?:time|stamp|date|epoch|clock|now|created|updated|expires|\bts|_at|[a-z]At)\w*(?: is)?\W*$/i;
  return [was, now].every(({ text }) => /^[12]\d{9}(?:\d{3})?$/.test(text)) && isLabelled.test(was.label);
}

/** `re_8f3a2b91` and `re_07c4d5e6` are ids that differ in value only. `100USD` and `500USD` are not. */
function areIds(was: Token, now: Token): boolean {
  const [prefix = ""] = /^(?:[A-Za-z]+[_-])+/.exec(was.text) ?? [];
  const hasPrefix = prefix !== "" && now.text.startsWith(prefix);
  const [a = "", b = ""] = [was, now].map(({ text }) =>
    now.text.startsWith(prefix) ? text.slice(prefix.length) : text,
  );
  if (![a, b].every((value) => /^[\w-]{6,}$/.test(value)) || Math.abs(a.length - b.length) > 2) return false;

  const isLabelled = /(?:(?:^|[^A-Za-z])(?:[Ii]d|ID|[Rr]ef(?:erence)?|[Nn]once)|[a-z]Id)(?: is)?\W*$/.test(
    was.label,
  );
  // A random value may happen to be all digits or all letters, so it is enough that one of the two looks random.
  if (isLabelled || hasPrefix)
    return [a, b].some((value) => /^(?=.*\d)[A-Za-z\d]+$/.test(value) || isJumble(value));
  const differing = [...a].filter((character, at) => character !== b[at]).length;
  return [a, b].some(isJumble) && differing * 2 >= a.length;
}

function isJumble(value: string): boolean {
  const turns = value.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)/g)?.length ?? 0;
  return turns >= (/^[\da-f]{8,}$/.test(value) ? 1 : 2);
}

import { type Json, tryParseJson } from "@spanreel/trace";

const PYTHON_TOKEN = /'((?:[^'\\]|\\.){0,20000})'|"(?:[^"\\]|\\.){0,20000}"|\b(?:None|True|False|nan|NaN)\b/g;
const PYTHON_WORDS: Record<string, string> = {
  None: "null",
  True: "true",
  False: "false",
  nan: "null",
  NaN: "null",
};

/** The list or object that a result holds, as JSON or as Python prints it. */
export function structureOf(result: string | null): Json | undefined {
  if (result === null || !/^\s*[[{]/.test(result)) return undefined;
  return tryParseJson(result) ?? tryParseJson(result.replace(PYTHON_TOKEN, asJson));
}

function asJson(token: string, singleQuoted: string | undefined): string {
  return singleQuoted === undefined ? (PYTHON_WORDS[token] ?? token) : JSON.stringify(singleQuoted);
}

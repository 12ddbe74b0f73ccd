import { asArray, asString, dig, type Json, tryParseJson } from "@spanreel/trace";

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

/** Where `guardTools` has no turn of its own for a warning, it adds it to a result after this. */
export const WARNING_MARK = "\n\n[Spanreel] ";

/** What a tool itself said: without a warning of ours, and out of MCP's content blocks if a framework kept those. */
export function payloadOf(shown: string | null): string | null {
  const result = shown?.split(WARNING_MARK, 1)[0] ?? null;
  if (result === null || !/^\{\s*"(?:content|isError|_meta)"/.test(result)) return result;
  const reply = tryParseJson(result);
  const blocks = asArray(dig(reply, "content")) ?? [];
  const texts = blocks.flatMap(
    (block) => (dig(block, "type") === "text" && asString(dig(block, "text"))) || [],
  );
  return texts.length > 0 && dig(reply, "isError") !== true ? texts.join("\n") : result;
}

function asJson(token: string, singleQuoted: string | undefined): string {
  return singleQuoted === undefined ? (PYTHON_WORDS[token] ?? token) : JSON.stringify(singleQuoted);
}

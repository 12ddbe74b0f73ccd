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

/** What a result says: the text of MCP's content blocks, where a framework recorded the whole reply. */
export function payloadOf(result: string | null): string | null {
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

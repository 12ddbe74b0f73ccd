import { asArray, asString, dig, type Json, tryParseJson } from "@spanreel/trace";

const PYTHON_TOKEN = /['"]|\b(?:None|True|False|nan|NaN)\b/g;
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
  return tryParseJson(result) ?? tryParseJson(pythonAsJson(result));
}

/** Where `guardTools` has no turn of its own for a warning, it adds it to a result after this. */
export const WARNING_MARK = "\n\n[Spanreel] ";

/** What a tool itself said: without a warning of ours, and out of MCP's content blocks if a framework kept those. */
export function payloadOf(shown: string | null): string | null {
  if (shown === null) return null;
  const warningAt = shown.indexOf(WARNING_MARK);
  const result = warningAt < 0 ? shown : shown.slice(0, warningAt);
  if (!/^\{\s*"(?:content|isError|_meta)"/.test(result)) return result;
  const reply = tryParseJson(result);
  const blocks = asArray(dig(reply, "content")) ?? [];
  const texts = blocks.flatMap(
    (block) => (dig(block, "type") === "text" && asString(dig(block, "text"))) || [],
  );
  return texts.length > 0 && dig(reply, "isError") !== true ? texts.join("\n") : result;
}

/** Reads each character once: a string that is never closed, as in a result that was cut off, ends the scan. */
function pythonAsJson(text: string): string {
  let [json, done] = ["", 0];
  PYTHON_TOKEN.lastIndex = 0;
  for (let found = PYTHON_TOKEN.exec(text); found; found = PYTHON_TOKEN.exec(text)) {
    const { 0: token, index } = found;
    const word = PYTHON_WORDS[token];
    const end = word ? index + token.length : endOfString(text, index);
    if (end > text.length) return "";
    const string = token === "'" ? JSON.stringify(text.slice(index + 1, end - 1)) : text.slice(index, end);
    json += text.slice(done, index) + (word ?? string);
    done = PYTHON_TOKEN.lastIndex = end;
  }
  return json + text.slice(done);
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== text[start]) at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

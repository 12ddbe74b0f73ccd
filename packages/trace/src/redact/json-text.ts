/** Gives a string or a number's digits back, changed or not. `name` is the field that holds it. */
export interface Rewriter {
  string(value: string, name?: string): string;
  number(digits: string, name?: string): string;
}

export function isJsonText(text: string): boolean {
  if (!/^\s*[[{"]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Rewrites the strings and numbers of valid JSON where they stand. The result is still JSON, with its
 * layout kept, and a value is seen as it really is, whatever escapes it was written with.
 */
export function rewriteJsonText(text: string, rewriter: Rewriter): string {
  const token = /["{}[\],:]|-?\d[\d.eE+-]*/g;
  let result = "";
  let copied = 0;
  let lastString: string | undefined;
  let name: string | undefined;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if ("{}[],:".includes(match[0])) {
      name = match[0] === ":" ? lastString : undefined;
      continue;
    }
    const isString = match[0] === '"';
    if (isString) token.lastIndex = endOfString(text, match.index);
    const value: string = isString ? JSON.parse(text.slice(match.index, token.lastIndex)) : match[0];
    const rewritten = isString ? rewriter.string(value, name) : rewriter.number(value, name);
    lastString = value;
    if (rewritten === value) continue;
    result += text.slice(copied, match.index) + JSON.stringify(rewritten);
    copied = token.lastIndex;
  }
  return result + text.slice(copied);
}

// A regular expression for this overflows its stack on a string with millions of escapes.
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

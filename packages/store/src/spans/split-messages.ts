/** A text cut around its messages, so that `head + items.join(glue) + tail` is `text`. */
export interface SplitText {
  text: string;
  head: string;
  items: string[];
  glue: string;
  tail: string;
}

/** A list of objects that is the whole text, or that sits in a provider's request body. */
const LIST_START = /^\[(?=\{)|"(?:messages|contents|input)": ?\[{1,2}(?=\{)/;
/** LangChain says whose a message is by its class. */
const MESSAGE = /"role"|"langchain(?:_core)?"/;

/** A longer list is data, not a conversation, and is not worth a row for each item. */
export const MAX_MESSAGES = 20_000;

/**
 * Finds the messages in a JSON text without parsing it, which would be slower and would not give the same
 * text back. From the first item that is cut off or spaced unlike the others, the rest is left in the tail.
 * A list that goes on from an `earlier` one has that one's items, which are then not looked through again.
 */
export function splitMessages(text: string, earlier?: SplitText): SplitText | null {
  const opening = earlier && goesOnFrom(text, earlier) ? earlier : firstMessageIn(text);
  if (!opening) return null;
  const { head, glue } = opening;
  const items = [...opening.items];
  let end = opening.text.length - opening.tail.length;
  while (text.startsWith(glue, end) && text[end + glue.length] === "{") {
    const from = end + glue.length;
    const to = endOfObject(text, from);
    if (to === from) break;
    if (items.push(text.slice(from, to)) > MAX_MESSAGES) return null;
    end = to;
  }
  return { text, head, items, glue, tail: text.slice(end) };
}

/** A list of one item has yet to show its glue. */
function goesOnFrom(text: string, earlier: SplitText): boolean {
  const end = earlier.text.length - earlier.tail.length;
  return earlier.items.length > 1 && text.slice(0, end) === earlier.text.slice(0, end);
}

function firstMessageIn(text: string): SplitText | null {
  const start = LIST_START.exec(text);
  if (!start) return null;
  const from = start.index + start[0].length;
  const to = endOfObject(text, from);
  const item = text.slice(from, to);
  if (!MESSAGE.test(item)) return null;
  const glue = text.startsWith(", ", to) ? ", " : ",";
  return { text, head: text.slice(0, from), items: [item], glue, tail: text.slice(to) };
}

/** The index after the object that opens at `start`, or `start` if it never closes. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = closingQuote(text, at);
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return at + 1;
  }
  return start;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

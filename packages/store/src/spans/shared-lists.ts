import {
  type AttributeValue,
  isObject,
  type Json,
  MESSAGE_LIST_ATTRIBUTES,
  tryParseJson,
} from "@spanreel/trace";

const MESSAGE_LISTS = new Set(MESSAGE_LIST_ATTRIBUTES);
/** A text of this length costs little, even if every span of a trace holds a copy. */
const SHORT = 64 * 1024;
const SLOT = "\0messages";

/**
 * Gives message lists in the forms that cost `deriveRun` least. An agent resends its history with every call,
 * and as one text that history would be copied and parsed again for each.
 */
export class SharedLists {
  readonly #parsed = new Map<string, Json | undefined>();

  /** Undefined where the list has to be read as the text that it was. */
  read(key: string, head: string, messages: string[], tail: string): AttributeValue | undefined {
    if (head === "[" && tail === "]" && MESSAGE_LISTS.has(key))
      return messages.map((text) => (text.length < SHORT ? text : (this.#parse(text) ?? text)));
    // What a tool was given, or gave back, is shown and replayed to the letter.
    if (key.includes("tool") || messages.reduce((sum, text) => sum + text.length, 0) < SHORT)
      return undefined;

    const frame = tryParseJson(head + JSON.stringify(SLOT) + tail);
    const parsed = messages.map((text) => this.#parse(text));
    if (frame === undefined || parsed.includes(undefined)) return undefined;
    return fill(frame, parsed as Json[]);
  }

  #parse(text: string): Json | undefined {
    if (!this.#parsed.has(text)) this.#parsed.set(text, tryParseJson(text));
    return this.#parsed.get(text);
  }
}

function fill(frame: Json, messages: Json[]): Json {
  if (Array.isArray(frame))
    return frame.flatMap((item) => (item === SLOT ? messages : [fill(item, messages)]));
  if (!isObject(frame)) return frame;
  return Object.fromEntries(Object.entries(frame).map(([key, value]) => [key, fill(value, messages)]));
}

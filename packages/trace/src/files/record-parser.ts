import { randomUUID } from "node:crypto";
import { isObject, type Json, parseJson } from "../json.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true });
const KEY = '"tools":';
const STAND_IN = randomUUID();
const MOST_LISTS = 32;
const LONGEST_RECORD = 2 ** 20;

interface List {
  bytes: Buffer;
  value: Json;
}

/**
 * Parses the records of one file. Most of a chat log is its list of tools, which is the same in thousands of
 * them: each such list is parsed once, and the records that have it share the result.
 */
export class RecordParser {
  readonly #vet: ((bytes: Buffer) => void) | undefined;
  #lists: List[] = [];

  /** `vet` sees each record first, and throws to refuse it. */
  constructor(vet?: (bytes: Buffer) => void) {
    this.#vet = vet;
  }

  parse(bytes: Buffer): Json {
    this.#vet?.(bytes);
    try {
      const record = this.#withSharedTools(bytes);
      if (record) return record;
    } catch {
      // A fault is reported below, at its place in the whole record.
    }
    return parseBytes(bytes);
  }

  #withSharedTools(bytes: Buffer): Json | undefined {
    const key = bytes.length <= LONGEST_RECORD ? bytes.indexOf(KEY) : -1;
    const start = key + KEY.length;
    const list = key < 0 ? undefined : this.#listAt(bytes.subarray(start));
    if (!list) return undefined;
    const [before, after] = [bytes.subarray(0, start), bytes.subarray(start + list.bytes.length)];
    const record = parseJson(`${UTF8.decode(before)}"${STAND_IN}"${UTF8.decode(after)}`);
    // The key may have been that of some inner object.
    return isObject(record) && record.tools === STAND_IN ? { ...record, tools: list.value } : undefined;
  }

  #listAt(rest: Buffer): List | undefined {
    const known = this.#lists.find(({ bytes }) => bytes.equals(rest.subarray(0, bytes.length)));
    if (known) return known;
    const length = lengthOfList(rest.toString("latin1"));
    if (length === undefined) return undefined;
    const bytes = Buffer.from(rest.subarray(0, length));
    const list = { bytes, value: parseBytes(bytes) };
    this.#lists = [list, ...this.#lists.slice(0, MOST_LISTS - 1)];
    return list;
  }
}

function parseBytes(bytes: Buffer): Json {
  const text = UTF8.decode(bytes);
  try {
    return parseJson(text);
  } catch (error) {
    // Python writes these where JSON has no number, as Inspect does for the error of a single score.
    if (!/[:,[]\s*(?:NaN|-?Infinity)\s*[,\]}]/.test(text)) throw error;
    return parseJson(text.replace(/\\.|"|NaN|-?Infinity/gs, nullOutsideStrings()));
  }
}

function nullOutsideStrings(): (token: string) => string {
  let inString = false;
  return (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' ? token : "null";
  };
}

/** Of the JSON array that a text starts with. */
function lengthOfList(text: string): number | undefined {
  if (!/^\s*\[/.test(text)) return undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]]/gs)) {
    if (token === "[") depth++;
    else if (token === "]" && --depth === 0) return index + 1;
  }
  return undefined;
}

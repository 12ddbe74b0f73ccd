import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { messageOf, UserError } from "../user-error.ts";
import type { RecordParser } from "./record-parser.ts";

/** One value of a file, or why it cannot be read. `list` numbers the file's top-level arrays. */
export type JsonRecord = { line: number; list: number } & ({ value: Json } | { problem: string });

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const [OPEN_BRACKET, CLOSE_BRACKET] = [0x5b, 0x5d];
const [OPEN_BRACE, CLOSE_BRACE] = [0x7b, 0x7d];

/**
 * Cuts a stream into its top-level JSON objects, whether they are one to a line, pretty-printed or in an array.
 * A streaming parser would stop at the first fault. This only counts brackets, so a bad line costs that line.
 */
export class RecordSplitter {
  readonly #parser: RecordParser;
  readonly #isStrict: boolean;
  #line: number;
  #list: number;
  #column = 0;
  /** `doubtful`: one of its lines starts with a brace, and may be a record that follows one which was cut off. */
  #record: { line: number; pieces: Buffer[]; size: number; doubtful?: true } | null = null;
  /** Zero in a record means text that is no object, which runs to the end of its line. */
  #depth = 0;
  #inString = false;
  #escaped = false;
  #openedAlone = false;
  #previous = 0;

  /** `again` is for reading a doubtful record a second time, with each such line as a record of its own. */
  constructor(parser: RecordParser, again?: { line: number; list: number }) {
    this.#parser = parser;
    this.#isStrict = again !== undefined;
    this.#line = again?.line ?? 1;
    this.#list = again?.list ?? 0;
  }

  *push(chunk: Buffer): Generator<JsonRecord> {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString && !this.#escaped) {
        at = endOfPlainText(chunk, at);
        if (at === chunk.length) break;
      }
      const byte = chunk[at] as number;
      if (byte === NEWLINE) {
        if (this.#record && (this.#inString || this.#depth === 0))
          yield* this.#finish(chunk.subarray(start, at));
        this.#line++;
        this.#column = 0;
        continue;
      }
      const startsLine = this.#column++ === 0;
      if (this.#inString) {
        if (byte === QUOTE && !this.#escaped) this.#inString = false;
        this.#escaped = byte === BACKSLASH && !this.#escaped;
        continue;
      }
      if (byte <= 32) continue;
      if (this.#record && startsLine && byte === OPEN_BRACE) {
        const previous = this.#previous;
        const mayHoldIt = previous === OPEN_BRACKET || previous === COMMA || previous === COLON;
        if (!mayHoldIt || this.#isStrict) yield* this.#finish(chunk.subarray(start, at));
        else if (!this.#openedAlone) this.#record.doubtful = true;
      }
      this.#previous = byte;
      if (!this.#record) {
        if (byte === OPEN_BRACKET) this.#list++;
        if (byte === COMMA || byte === OPEN_BRACKET || byte === CLOSE_BRACKET) continue;
        const whole = startsLine && byte === OPEN_BRACE ? this.#wholeLine(chunk.subarray(at)) : null;
        if (whole) {
          yield whole.record;
          at += whole.length - 1;
          continue;
        }
        this.#record = { line: this.#line, pieces: [], size: 0 };
        this.#depth = byte === OPEN_BRACE ? 1 : 0;
        this.#openedAlone = true;
        start = at;
      } else if (this.#depth > 0) {
        if (this.#line === this.#record.line) this.#openedAlone = false;
        if (byte === QUOTE) this.#inString = true;
        else if (byte === OPEN_BRACE) this.#depth++;
        else if (byte === CLOSE_BRACE && --this.#depth === 0)
          yield* this.#finish(chunk.subarray(start, at + 1));
      }
    }
    this.#keep(chunk.subarray(start));
  }

  *end(): Generator<JsonRecord> {
    if (this.#record) yield* this.#finish(Buffer.alloc(0));
  }

  #keep(piece: Buffer): void {
    if (!this.#record) return;
    this.#record.pieces.push(piece);
    this.#record.size += piece.length;
    if (this.#record.size > LIMITS.recordBytes) {
      throw new UserError(
        `the record at line ${this.#record.line} is over ${LIMITS.recordBytes / 2 ** 20} MiB`,
      );
    }
  }

  *#finish(piece: Buffer): Generator<JsonRecord> {
    const { line = 0, pieces = [], doubtful = false } = this.#record ?? {};
    this.#record = null;
    this.#inString = this.#escaped = false;
    const bytes = pieces.length > 0 ? Buffer.concat([...pieces, piece]) : piece;
    const record = this.#parse(line, bytes);
    if ("value" in record || !doubtful) return yield record;
    const again = new RecordSplitter(this.#parser, { line, list: this.#list });
    yield* again.push(bytes);
    yield* again.end();
  }

  /** Most files have a record to a line, and one that parses as it stands needs no counting. */
  #wholeLine(bytes: Buffer): { record: JsonRecord; length: number } | null {
    const length = bytes.subarray(0, bytes.indexOf(NEWLINE) + 1).lastIndexOf(CLOSE_BRACE) + 1;
    const record = length > 0 ? this.#parse(this.#line, bytes.subarray(0, length)) : null;
    return record && "value" in record ? { record, length } : null;
  }

  #parse(line: number, bytes: Buffer): JsonRecord {
    const list = this.#list;
    try {
      return { line, list, value: this.#parser.parse(bytes) };
    } catch (error) {
      return {
        line,
        list,
        problem: `${error instanceof SyntaxError ? "not JSON: " : ""}${messageOf(error)}`,
      };
    }
  }
}

/** Most of a file is the inside of strings, which this loop gets through fastest. */
function endOfPlainText(chunk: Buffer, from: number): number {
  let at = from;
  for (; at < chunk.length; at++) {
    const byte = chunk[at];
    if (byte === QUOTE || byte === BACKSLASH || byte === NEWLINE) break;
  }
  return at;
}

import { type FileHandle, open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import pLimit from "p-limit";

/** What is made of a file's lines. A file that was edited gets a new one. */
export interface LineReader {
  /** Gives whether it could read the line. A last line that it could not is offered again when the file grows. */
  read(line: string, number: number): boolean;
}

/** This many of the bytes that were last read must still be in their place for growth to count as an append. */
const OVERLAP_BYTES = 4096;
/** An edit that keeps the length looks like an append if one comes with it. It goes unseen for this long at most. */
const TRUST_APPENDS_MS = 60_000;

/** A file of lines that is mostly appended to. Each use reads only what is new, unless the file was edited. */
export class FollowedFile<Reader extends LineReader> {
  readonly #path: string;
  readonly #newReader: () => Reader;
  readonly #inTurn = pLimit(1);
  #reader: Reader;
  #seen: { ino: bigint; size: bigint; mtimeNs: bigint } | undefined;
  /** Where reading goes on, the number of the line there, and the bytes before it. */
  #place = { offset: 0, line: 1, overlap: Buffer.alloc(0) };
  #trustedUntil = Infinity;

  constructor(path: string, newReader: () => Reader) {
    this.#path = path;
    this.#newReader = newReader;
    this.#reader = newReader();
  }

  /** The reader, once it has been given every line that the file now holds. */
  current(): Promise<Reader> {
    return this.#inTurn(async () => {
      const file = await open(this.#path).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "ENOENT") throw error;
      });
      if (file) await this.#catchUp(file).finally(() => file.close());
      else this.#startOver();
      return this.#reader;
    });
  }

  async #catchUp(file: FileHandle): Promise<void> {
    if (Date.now() > this.#trustedUntil) this.#startOver();
    const [was, now] = [this.#seen, await file.stat({ bigint: true })];
    if (was?.ino === now.ino && was.size === now.size && was.mtimeNs === now.mtimeNs) return;

    const appended = was?.ino === now.ino && now.size > was.size ? await this.#appended(file) : null;
    if (appended) this.#trustedUntil = Math.min(this.#trustedUntil, Date.now() + TRUST_APPENDS_MS);
    else this.#startOver();
    this.#take(appended ?? (await bytesFrom(file, 0)));
    this.#seen = now;
  }

  /** Null if what was read before has moved. */
  async #appended(file: FileHandle): Promise<Buffer | null> {
    const { offset, overlap } = this.#place;
    const bytes = await bytesFrom(file, offset - overlap.length);
    return overlap.equals(bytes.subarray(0, overlap.length)) ? bytes.subarray(overlap.length) : null;
  }

  #take(bytes: Buffer): void {
    const { offset, line, overlap } = this.#place;
    const lines = new TextDecoder().decode(bytes).split("\n");
    const understood = lines.map((text, index) => this.#reader.read(text, line + index));
    const taken = bytes.subarray(0, understood.at(-1) ? bytes.length : bytes.lastIndexOf("\n") + 1);
    this.#place = {
      offset: offset + taken.length,
      line: line + lines.length - 1,
      overlap: Buffer.concat([overlap, taken.subarray(-OVERLAP_BYTES)]).subarray(-OVERLAP_BYTES),
    };
  }

  #startOver(): void {
    this.#reader = this.#newReader();
    this.#seen = undefined;
    this.#place = { offset: 0, line: 1, overlap: Buffer.alloc(0) };
    this.#trustedUntil = Infinity;
  }
}

function bytesFrom(file: FileHandle, start: number): Promise<Buffer> {
  return buffer(file.createReadStream({ start, autoClose: false }));
}

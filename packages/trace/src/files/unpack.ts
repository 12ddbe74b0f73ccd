import { pipeline, Readable } from "node:stream";
import { createGunzip, createInflateRaw } from "node:zlib";
import { Decompress } from "fzstd";
import type { Entry as ZipEntry, ZipFile } from "yauzl";
import { LIMITS } from "../limits.ts";
import { messageOf, UserError } from "../user-error.ts";

export type Chunks = AsyncIterable<Buffer>;

/** Bytes that have a name: a file, a member of an archive, or a request's body. */
export interface NamedBytes {
  name: string;
  open(): Chunks;
}

const SNIFFED_BYTES = 4096;
const GZIP = Buffer.from([0x1f, 0x8b]);
const ZSTD = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
const ZIP = Buffer.from("PK\x03\x04", "latin1");

export function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}

/** A stream without its gzip or zstd, and its first few thousand bytes, by which to tell what it is. */
export async function unpacked(stream: Chunks): Promise<{ head: Buffer; chunks: Chunks }> {
  const peeked = await peek(stream);
  if (startsWith(peeked.head, GZIP)) return peek(inflated(peeked.chunks, "gzip"));
  return startsWith(peeked.head, ZSTD) ? peek(withoutZstd(peeked.chunks)) : peeked;
}

async function peek(stream: Chunks): Promise<{ head: Buffer; chunks: Chunks }> {
  const iterator = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < SNIFFED_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* chunks(): Chunks {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: (): AsyncIterator<Buffer> => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, chunks: chunks() };
}

async function* inflated(chunks: Chunks, format: "gzip" | "zip"): Chunks {
  const inflate = format === "gzip" ? createGunzip({ chunkSize: 2 ** 20 }) : createInflateRaw();
  try {
    yield* pipeline(Readable.from(chunks), inflate, () => {});
  } catch (error) {
    const isDamage = (error as NodeJS.ErrnoException).code?.startsWith("Z_");
    throw isDamage ? new UserError(`damaged ${format}: ${messageOf(error)}`) : error;
  }
}

/** Four bytes of zstd can stand for 128 KiB, so it is fed little at a time. */
const ZSTD_STEP = 1024;

async function* withoutZstd(chunks: Chunks): Chunks {
  const ready: Buffer[] = [];
  const decoder = new Decompress((bytes) => void ready.push(Buffer.from(bytes)));
  const decode = (bytes: Uint8Array, isLast: boolean): Buffer[] => {
    try {
      decoder.push(bytes, isLast);
    } catch (error) {
      throw new UserError(`damaged zstd: ${messageOf(error)}`);
    }
    return ready.splice(0);
  };
  for await (const chunk of chunks)
    for (let at = 0; at < chunk.length; at += ZSTD_STEP)
      yield* decode(chunk.subarray(at, at + ZSTD_STEP), false);
  yield* decode(new Uint8Array(), true);
}

/** For what cannot be read a piece at a time. `what` names it in the error. */
export async function wholeOf(chunks: Chunks, what: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.recordBytes) throw new UserError(`${what} is over ${LIMITS.recordBytes / 2 ** 20} MiB`);
    pieces.push(chunk);
  }
  return Buffer.concat(pieces);
}

export function isZip(head: Buffer): boolean {
  return startsWith(head, ZIP);
}

/** The files in a zip archive, by name. Of two with one name the later counts, as Inspect means it to. */
export async function membersOf(name: string, chunks: Chunks): Promise<NamedBytes[]> {
  const { default: yauzl } = await import("yauzl");
  const bytes = await wholeOf(chunks, "a zip file");
  const members = new Map<string, NamedBytes>();
  try {
    const zip = await yauzl.fromBufferPromise(bytes);
    for await (const entry of zip.eachEntry()) {
      const member = { name: `${name}/${entry.fileName}`, open: (): Chunks => contentOf(zip, entry) };
      if (!entry.fileName.endsWith("/")) members.set(entry.fileName, member);
    }
  } catch (error) {
    throw new UserError(`damaged zip: ${messageOf(error)}`);
  }
  return [...members.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

const METHODS = { stored: 0, deflate: 8, zstd: 93 };

async function* contentOf(zip: ZipFile, entry: ZipEntry): Chunks {
  if (entry.isEncrypted()) throw new UserError("it is encrypted");
  const raw = await zip.openReadStreamPromise(entry, { decodeFileData: false });
  if (entry.compressionMethod === METHODS.stored) yield* raw;
  else if (entry.compressionMethod === METHODS.deflate) yield* inflated(raw, "zip");
  else if (entry.compressionMethod === METHODS.zstd) yield* withoutZstd(raw);
  else throw new UserError(`it is compressed by method ${entry.compressionMethod}, not deflate or zstd`);
}

import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { chatLogToSpans } from "../chat-log.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { type Decoded, decodeLogs, decodeTraces, readRequest } from "../otlp/decode.ts";
import type { Batch } from "../span.ts";
import { messageOf, UserError } from "../user-error.ts";
import { type JsonRecord, RecordSplitter } from "./json-records.ts";

export type Entry =
  /** `whole`: a chat log, to which no other record can add. */
  | { type: "batch"; batch: Batch; whole: boolean }
  | { type: "problem"; message: string }
  /** A line of a project's export that holds marks, notes or the like, which only a server has use for. */
  | { type: "annotations"; record: JsonObject };

type Chunks = AsyncIterable<Buffer>;

const BOM = Buffer.from("\ufeff");
const SNIFFED_BYTES = 4096;

/** Reads one trace file of any form, going by its content. What cannot be read becomes a problem, in its place. */
export async function* readTraceStream(name: string, stream: Chunks): AsyncGenerator<Entry> {
  let entries = 0;
  try {
    for await (const entry of entriesIn(name, stream)) {
      entries++;
      yield entry;
    }
    if (entries === 0) yield { type: "problem", message: `${name}: the file holds no traces` };
  } catch (error) {
    const isGzip = (error as NodeJS.ErrnoException).code?.startsWith("Z_");
    yield { type: "problem", message: `${name}: ${isGzip ? "damaged gzip: " : ""}${messageOf(error)}` };
  }
}

async function* entriesIn(name: string, stream: Chunks): AsyncGenerator<Entry> {
  let [head, rest] = await peek(stream);
  if (head[0] === 0x1f && head[1] === 0x8b) {
    [head, rest] = await peek(
      pipeline(Readable.from(concat(head, rest)), createGunzip({ chunkSize: 2 ** 20 }), () => {}),
    );
  }
  // Both requests start with field 1, whose tag is a line feed. Field 2's tag, 0x12, is in no JSON text.
  if (head[0] === 0x0a && head.includes(0x12))
    return yield* fromDecoded(name, await readProtobuf(concat(head, rest)));
  if (head.subarray(0, 12).includes(0))
    throw new UserError("not UTF-8 text or OTLP protobuf. If it is UTF-16, save it as UTF-8");

  const splitter = new RecordSplitter();
  for await (const chunk of concat(head.subarray(head.indexOf(BOM) === 0 ? BOM.length : 0), rest)) {
    for (const record of splitter.push(chunk)) yield* readRecord(name, record);
  }
  for (const record of splitter.end()) yield* readRecord(name, record);
}

/** The first few thousand bytes, and what follows them. */
async function peek(stream: Chunks): Promise<[Buffer, Chunks]> {
  const iterator = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < SNIFFED_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  return [head, { [Symbol.asyncIterator]: () => iterator }];
}

async function* concat(head: Buffer, rest: Chunks): Chunks {
  yield head;
  yield* rest;
}

async function readProtobuf(chunks: Chunks): Promise<Decoded> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.recordBytes)
      throw new UserError(`a protobuf file is over ${LIMITS.recordBytes / 2 ** 20} MiB`);
    pieces.push(chunk);
  }
  return decodeEither(Buffer.concat(pieces));
}

/** Nothing in the encoding names its type: a file holds logs if it reads as some, and otherwise spans. */
function decodeEither(body: Buffer): Decoded {
  try {
    const decoded = decodeLogs(body, "protobuf");
    if (decoded.logs.length > 0) return decoded;
  } catch {
    // Spans seldom decode as log records.
  }
  return decodeTraces(body, "protobuf");
}

function* readRecord(name: string, record: JsonRecord): Generator<Entry> {
  const place = `${name}:${record.line}`;
  try {
    if ("problem" in record) throw new UserError(record.problem);
    yield* fromJson(place, record.value);
  } catch (error) {
    yield { type: "problem", message: `${place}: ${messageOf(error)}` };
  }
}

function* fromJson(place: string, record: Json): Generator<Entry> {
  if (!isObject(record)) throw new UserError("not a JSON object");
  if ("messages" in record)
    yield { type: "batch", batch: { spans: chatLogToSpans(record), logs: [] }, whole: true };
  else if ("spanreel" in record) yield { type: "annotations", record };
  else if ("resourceSpans" in record || "batches" in record)
    yield* fromDecoded(place, readRequest(record, "traces"));
  else if (isObject(record.trace)) yield* fromDecoded(place, readRequest(record.trace, "traces"));
  else if ("resourceLogs" in record) yield* fromDecoded(place, readRequest(record, "logs"));
  else if ("scopeSpans" in record)
    yield* fromDecoded(place, readRequest({ resourceSpans: [record] }, "traces"));
  else throw new UserError('neither OTLP ("resourceSpans", "resourceLogs") nor a chat log ("messages")');
}

function* fromDecoded(place: string, { spans, logs, rejected }: Decoded): Generator<Entry> {
  yield { type: "batch", batch: { spans, logs }, whole: false };
  if (rejected)
    yield {
      type: "problem",
      message: `${place}: skipped ${rejected.count} of its spans or records: ${rejected.reason}`,
    };
}

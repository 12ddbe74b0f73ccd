import { groupBy } from "../group-by.ts";
import { IMPORTERS } from "../importers/index.ts";
import { type Decoded, decodeLogs, decodeTraces } from "../otlp/decode.ts";
import { messageOf, UserError } from "../user-error.ts";
import type { Entry, LogFilter } from "./entry.ts";
import { type JsonRecord, RecordSplitter } from "./json-records.ts";
import { RecordParser } from "./record-parser.ts";
import { problemAt, RecordReader } from "./record-reader.ts";
import { type Chunks, isZip, membersOf, type NamedBytes, startsWith, unpacked, wholeOf } from "./unpack.ts";

const BOM = Buffer.from("\ufeff");
const PARQUET = Buffer.from("PAR1");

/** In a folder or an archive, only files with such names are looked into. */
const TRACE_FILE = /\.(?:json|jsonl|ndjson|traj|eval|pb|binpb|otlp|gz|zst)$/i;

export function mayHoldTraces(path: string): boolean {
  return TRACE_FILE.test(path) && !IMPORTERS.some(({ ignores }) => ignores?.test(path));
}

export interface Setting {
  /** `named`: the user asked for this very file, so it is a problem if it holds no traces. */
  origin: "named" | "folder" | "archive";
  wants?: LogFilter;
  /** Sees each record before it is parsed or decoded, and throws to refuse it. */
  vet?(bytes: Uint8Array, format: "json" | "traces" | "logs"): void;
}

/** Reads one trace file of any form, going by its content. What cannot be read becomes a problem, in its place. */
export function readTraceStream(name: string, stream: Chunks, vet?: Setting["vet"]): AsyncGenerator<Entry> {
  return readGroup([{ name, open: () => stream }], { origin: "named", vet });
}

/** The name that a file shares with the others that hold parts of its run, if its format has such. */
export function groupOf(path: string): string {
  for (const importer of IMPORTERS) {
    const group = importer.groupOf?.(path);
    if (group !== undefined) return `group ${group}`;
  }
  return path;
}

/** Reads the files of a folder or an archive, and skips those that hold no traces. */
export async function* readCollection(
  name: string,
  files: readonly NamedBytes[],
  setting: Setting,
): AsyncGenerator<Entry> {
  let holdsTraces = false;
  const wants: LogFilter = (log) => {
    holdsTraces = true;
    return setting.wants?.(log) ?? true;
  };
  const likely = files.filter((file) => mayHoldTraces(file.name));
  for (const group of groupBy(likely, (file) => groupOf(file.name)).values()) {
    for await (const entry of readGroup(group, { ...setting, wants })) {
      holdsTraces ||= entry.type !== "skipped";
      // An archive's index and summaries are parts of one file, not files that were passed over.
      if (entry.type !== "skipped" || setting.origin === "folder") yield entry;
    }
  }
  if (!holdsTraces) yield problemAt(name, `the ${setting.origin} holds no traces`);
  else if (setting.origin === "folder")
    for (const file of files) if (!mayHoldTraces(file.name)) yield { type: "skipped", name: file.name };
}

/** Reads some files as if they were one. */
export async function* readGroup(files: readonly NamedBytes[], setting: Setting): AsyncGenerator<Entry> {
  const reader = new RecordReader(setting.wants);
  const passedOver: string[] = [];
  for (const file of files) {
    try {
      if (!(yield* readFile(file, reader, setting))) passedOver.push(file.name);
    } catch (error) {
      reader.found++;
      yield problemAt(file.name, messageOf(error));
    }
  }
  yield* reader.end();
  const names = reader.found === 0 ? files.map(({ name }) => name) : passedOver;
  if (setting.origin !== "named") for (const name of names) yield { type: "skipped", name };
  else if (reader.found === 0) yield problemAt(names[0] ?? "", "the file holds no traces");
}

/** Gives false if nothing in it looks like a trace. */
async function* readFile(
  file: NamedBytes,
  reader: RecordReader,
  setting: Setting,
): AsyncGenerator<Entry, boolean> {
  const { name } = file;
  const { head, chunks } = await unpacked(file.open());
  if (isZip(head) && setting.origin !== "archive") {
    reader.found++;
    yield* readCollection(name, await membersOf(name, chunks), { ...setting, origin: "archive" });
    return true;
  }
  if (startsWith(head, PARQUET)) throw new UserError("Parquet is not read. Save its rows as JSON Lines");
  // Both requests start with field 1, whose tag is a line feed. Field 2's tag, 0x12, is in no JSON text.
  if (head[0] === 0x0a && head.includes(0x12)) {
    const body = await wholeOf(chunks, "a protobuf file");
    for (const format of ["logs", "traces"] as const) setting.vet?.(body, format);
    yield* reader.entriesOf(name, () => [{ type: "spans", ...decodeEither(body) }]);
    return true;
  }

  const isNamed = setting.origin === "named";
  const start = head.toString("latin1").replaceAll("\0", "");
  const looksLikeTraces = IMPORTERS.some(({ telltale }) => telltale.test(start));
  const before = reader.recognized;
  let mustBeRead = isNamed;
  const splitter = new RecordSplitter(new RecordParser((bytes) => setting.vet?.(bytes, "json")));
  for await (const records of recordsIn(head, chunks, splitter, isNamed || looksLikeTraces)) {
    for (const record of records) {
      // A trace file that is damaged is not to be mistaken for some other file.
      mustBeRead ||= looksLikeTraces && "problem" in record;
      if (reader.isHopeless && !mustBeRead) return false;
      yield* reader.add(name, record);
    }
  }
  const problems = [...reader.strays()];
  if (!mustBeRead || problems.length === 0) return reader.recognized > before;
  reader.found++;
  yield* problems;
  return true;
}

/** The records that end in each chunk. Bytes that are not text have none, unless `strict` makes that an error. */
async function* recordsIn(
  head: Buffer,
  chunks: Chunks,
  splitter: RecordSplitter,
  strict: boolean,
): AsyncGenerator<Iterable<JsonRecord>> {
  const isText = !head.subarray(0, 12).includes(0);
  let start = startsWith(head, BOM) ? BOM.length : 0;
  for await (const chunk of chunks) {
    if (!isText && strict)
      throw new UserError("not UTF-8 text or OTLP protobuf. If it is UTF-16, save it as UTF-8");
    if (!isText) return;
    yield splitter.push(chunk.subarray(start));
    start = 0;
  }
  yield splitter.end();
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

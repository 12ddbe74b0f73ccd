import type { LogVersion } from "../growth.ts";
import type { JsonObject } from "../json.ts";
import type { Decoded } from "../otlp/decode.ts";
import type { Span } from "../span.ts";

/** A session or a chat log: a whole trace. Its parts are worked out only when they are asked for. */
export interface Log {
  type: "log";
  /** Its version's key, or null if it has no id by which a grown copy could be known. */
  key: string | null;
  version(): LogVersion;
  spans(): Span[];
}

export type Found =
  | Log
  /** Spans or log records, to which any other record may add. */
  | ({ type: "spans" } & Decoded)
  /** A line of a project's export that holds marks, notes or the like, which only a server has use for. */
  | { type: "annotations"; record: JsonObject };

interface Format {
  /** Text that gives the format away even in a damaged file, which is then reported and not skipped. */
  telltale: RegExp;
  recognizes(record: JsonObject): boolean;
  /** Where the format spreads a run over several files: a name that they share. They are read as one. */
  groupOf?(path: string): string | undefined;
  /** Files that lie among its logs and are none, whatever they look like, such as what a tool returned. */
  ignores?: RegExp;
}

/** For a format in which each record stands alone. It throws a `UserError` for one that it cannot read. */
export interface RecordImporter extends Format {
  /** `first` is the first record that it recognised in this file, which may be a header. */
  read(record: JsonObject, first: JsonObject): Iterable<Found>;
}

/** For a format in which many records make one run. */
export interface SessionImporter extends Format {
  open(): Session;
  /** Its records are common inside other formats, so they never end a session that is open. */
  yields?: true;
}

/** Takes the records that its importer recognises, and those around them that no other importer does. */
export interface Session {
  /** Whether a record is its own, whichever other format it looks like. */
  claims?(record: JsonObject): boolean;
  /** Whether a record starts another session. */
  endsBefore?(record: JsonObject): boolean;
  add(record: JsonObject): void;
  /** Gives nothing if nothing was said. `damage` says why each unreadable line among its records was. */
  end(damage: readonly string[]): Log[];
}

export type Importer = RecordImporter | SessionImporter;

export function foundSpans(spans: Span[]): Found {
  return { type: "spans", spans, logs: [], rejected: null };
}

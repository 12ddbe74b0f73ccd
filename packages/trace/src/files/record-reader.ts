import type { Found, Importer, Session } from "../importers/importer.ts";
import { IMPORTERS } from "../importers/index.ts";
import { isObject, type JsonObject } from "../json.ts";
import { messageOf } from "../user-error.ts";
import type { Entry, LogFilter } from "./entry.ts";
import type { JsonRecord } from "./json-records.ts";

const UNKNOWN =
  'neither OTLP ("resourceSpans"), a chat log (a list of "messages") nor a format in docs/importing.md';

/** A file is taken to hold no traces when it starts with this many records that no importer knows. */
const MOST_STRAYS = 100;

/** A record that no importer recognised, or that is not JSON. */
interface Stray {
  place: string;
  problem: string;
  value?: JsonObject;
}

interface OpenSession {
  importer: Importer;
  session: Session;
  place: string;
  name: string;
  list: number;
  damage: string[];
  /** One of its records could not be read, so that the rest would mislead. */
  failed?: true;
}

/** Hands each record of a file, or of a group of files, to the importer that recognises it. */
export class RecordReader {
  /** How many records an importer has taken. */
  recognized = 0;
  /** How many logs, batches and problems have come of them. */
  found = 0;
  readonly #wants: LogFilter | undefined;
  readonly #firsts = new Map<Importer, JsonObject>();
  #open: OpenSession | undefined;
  /** Those at the start wait, since a session that follows may take them. */
  #strays: Stray[] = [];
  #saidUnknown = false;

  constructor(wants?: LogFilter) {
    this.#wants = wants;
  }

  /** Whether it has seen enough to say that there are no traces here. */
  get isHopeless(): boolean {
    return this.recognized === 0 && this.#strays.length >= MOST_STRAYS;
  }

  *add(name: string, record: JsonRecord): Generator<Entry> {
    const place = `${name}:${record.line}`;
    if (this.#open?.name === name && this.#open.list !== record.list) yield* this.#close();
    if ("problem" in record) return yield* this.#addStray({ place, problem: record.problem });
    const { value } = record;
    if (!isObject(value)) return yield* this.#addStray({ place, problem: "not a JSON object" });

    const open = this.#open;
    const importer = open?.session.claims?.(value)
      ? open.importer
      : IMPORTERS.find((candidate) => candidate.recognizes(value));
    const isOwn = !importer || importer === open?.importer || "yields" in importer;
    if (open && isOwn && !open.session.endsBefore?.(value)) return yield* this.#feed(open, place, value);
    yield* this.#close();
    if (!importer) return yield* this.#addStray({ place, problem: UNKNOWN, value });

    this.recognized++;
    if ("read" in importer) {
      yield* this.strays();
      const first = this.#firsts.get(importer) ?? value;
      this.#firsts.set(importer, first);
      return yield* this.entriesOf(place, () => importer.read(value, first));
    }
    const opened = { importer, session: importer.open(), place, name, list: record.list, damage: [] };
    this.#open = opened;
    for (const stray of this.#strays.splice(0)) yield* this.#addStray(stray);
    yield* this.#feed(opened, place, value);
  }

  *end(): Generator<Entry> {
    yield* this.#close();
  }

  /** The problems that are still waiting. A file in some other format has one, and not one for each line. */
  *strays(): Generator<Entry> {
    for (const { place, problem } of this.#strays.splice(0)) {
      const isRepeat = problem === UNKNOWN && this.recognized === 0 && this.#saidUnknown;
      this.#saidUnknown ||= problem === UNKNOWN;
      if (!isRepeat) yield problemAt(place, problem);
    }
  }

  /** What cannot be read becomes a problem, in its place. */
  *entriesOf(place: string, read: () => Iterable<Found>): Generator<Entry> {
    try {
      for (const found of read()) {
        this.found++;
        if (found.type === "annotations") yield found;
        else if (found.type === "spans") {
          const { spans, logs, rejected } = found;
          yield { type: "batch", batch: { spans, logs } };
          if (rejected)
            yield problemAt(place, `skipped ${rejected.count} of its spans or records: ${rejected.reason}`);
        } else if (this.#wants?.(found) ?? true)
          yield { type: "log", spans: found.spans(), version: found.version };
      }
    } catch (error) {
      this.found++;
      yield problemAt(place, messageOf(error));
    }
  }

  *#addStray(stray: Stray): Generator<Entry> {
    const open = this.#open;
    if (open && stray.value) return yield* this.#feed(open, stray.place, stray.value);
    open?.damage.push(stray.problem);
    this.#strays.push(stray);
    if (this.recognized === 0 && this.#strays.length <= MOST_STRAYS) return;
    this.found++;
    yield* this.strays();
  }

  *#feed(open: OpenSession, place: string, record: JsonObject): Generator<Entry> {
    this.recognized++;
    try {
      if (!open.failed) open.session.add(record);
    } catch (error) {
      open.failed = true;
      this.found++;
      yield problemAt(place, messageOf(error));
    }
  }

  *#close(): Generator<Entry> {
    const open = this.#open;
    this.#open = undefined;
    if (open && !open.failed) yield* this.entriesOf(open.place, () => open.session.end(open.damage));
  }
}

export function problemAt(place: string, problem: string): Entry {
  return { type: "problem", message: `${place}: ${problem}` };
}

import {
  type Attributes,
  type AttributeValue,
  type Source,
  type Span,
  type SpanEvent,
  setOwn,
} from "@spanreel/trace";
import {
  COMMON_KEYS,
  type PackedAttributes,
  type PackedEvent,
  type PackedList,
  type PackedPieces,
  type PackedSource,
  type PackedSpan,
  type PackedValue,
  VERBATIM,
} from "./packed.ts";
import type { SharedLists } from "./shared-lists.ts";

/** The hashes of the contents that a packed span, event or content refers to. */
export function hashesIn(body: string): string[] {
  if (body.startsWith(VERBATIM)) return [];
  const hashes: string[][] = [];
  const packed = JSON.parse(body, (key, value) => {
    if (key === "ref" || key === "blob") hashes.push([value]);
    if (key === "items") hashes.push(value);
    return value;
  });
  const sourceHash = Array.isArray(packed) && typeof packed[8] === "string" ? packed[8] : [];
  return [...hashes, sourceHash].flat();
}

/** Reads back what a `Packer` made of one trace. Spans share the values that they repeat. */
export class Unpacker {
  readonly #contents: ReadonlyMap<string, string>;
  readonly #lists: SharedLists | undefined;
  readonly #values = new Map<string, AttributeValue>();
  readonly #sources = new Map<string, Source>();

  /** Without `lists`, a message list comes back as it was sent. A blob that `contents` lacks becomes a note. */
  constructor(contents: ReadonlyMap<string, string>, lists?: SharedLists) {
    this.#contents = contents;
    this.#lists = lists;
  }

  span(traceId: string, spanId: string, body: string): Span {
    const [
      parentSpanId,
      name,
      kind,
      start,
      duration,
      code,
      message,
      attributes,
      source,
      dropped = 0,
      events = [],
      links = [],
      hasRemoteParent,
    ]: PackedSpan = JSON.parse(body);
    const startTime = BigInt(start);
    return {
      traceId,
      spanId,
      parentSpanId,
      name,
      kind,
      startTime,
      endTime: startTime + BigInt(duration),
      status: { code, message },
      attributes: this.#attributes(attributes),
      droppedAttributes: dropped,
      events: events.map((event) => this.#event(event)),
      links: links.map((link) => ({
        traceId: link[0],
        spanId: link[1],
        attributes: this.#attributes(link[2]),
      })),
      source: this.#source(source),
      ...(hasRemoteParent && { hasRemoteParent }),
    };
  }

  event(body: string): SpanEvent {
    return this.#event(JSON.parse(body));
  }

  #event([name, time, attributes]: PackedEvent): SpanEvent {
    return { name, time: BigInt(time), attributes: this.#attributes(attributes) };
  }

  #source(ref: string): Source {
    let source = this.#sources.get(ref);
    if (!source) {
      const [resource, name, version, scope]: PackedSource = JSON.parse(this.#json(ref));
      source = {
        resource: this.#attributes(resource),
        scope: { name, version, attributes: this.#attributes(scope) },
      };
      this.#sources.set(ref, source);
    }
    return source;
  }

  #attributes(attributes: PackedAttributes): Attributes {
    const unpacked: Attributes = {};
    for (const [given, value] of attributes) {
      const key = typeof given === "number" ? (COMMON_KEYS[given] ?? "") : given;
      setOwn(unpacked, key, this.#value(value, key));
    }
    return unpacked;
  }

  #value(value: PackedValue, key = ""): AttributeValue {
    if (typeof value === "number") return BigInt(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#value(item));
    if ("ref" in value) return this.#content(value.ref);
    if ("items" in value) return this.#list(value, key);
    if ("pieces" in value) return this.#pieces(value);
    if ("map" in value) return this.#attributes(value.map);
    if ("int" in value) return BigInt(value.int);
    if ("double" in value) return Number(value.double);
    return new Uint8Array(Buffer.from(value.bytes, "base64"));
  }

  #list({ items, frame = ["[", ",", "]"] }: PackedList, key: string): AttributeValue {
    const [head, glue, tail] = [String(this.#value(frame[0])), frame[1], String(this.#value(frame[2]))];
    const messages = items.map((item) => String(this.#content(item)));
    // Concatenation shares the texts, where `join` would copy them into every span, read or not.
    return (
      this.#lists?.read(key, head, messages, tail) ??
      head + messages.reduce((text, message) => text + glue + message) + tail
    );
  }

  #pieces({ pieces }: PackedPieces): string {
    let text = "";
    for (const piece of pieces) {
      if (typeof piece === "string") text += piece;
      else if (this.#contents.has(piece.blob)) text += this.#content(piece.blob);
      // With its hash, so that two texts are equal only if they were.
      else text += `... (${piece.length} more characters, ${piece.blob})`;
    }
    return text;
  }

  #content(hash: string): AttributeValue {
    let value = this.#values.get(hash);
    if (value === undefined) {
      const body = this.#json(hash);
      value = body.startsWith(VERBATIM) ? body.slice(1) : this.#value(JSON.parse(body));
      this.#values.set(hash, value);
    }
    return value;
  }

  #json(hash: string): string {
    const json = this.#contents.get(hash);
    if (json === undefined) throw new Error(`A stored span refers to the content ${hash}, which is missing.`);
    return json;
  }
}

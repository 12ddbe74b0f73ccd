import type { Attributes, AttributeValue, Source, Span, SpanEvent } from "@spanreel/trace";
import type {
  PackedAttributes,
  PackedEvent,
  PackedList,
  PackedSource,
  PackedSpan,
  PackedValue,
  Reference,
} from "./packed.ts";

/** The hashes of the contents that a packed span or event refers to. */
export function hashesIn(body: string): string[] {
  const hashes: string[][] = [];
  JSON.parse(body, (key, value) => {
    if (key === "ref") hashes.push([value]);
    if (key === "items") hashes.push(value);
    return value;
  });
  return hashes.flat();
}

/** Reads back what a `Packer` made of one trace. Spans share the values that they repeat. */
export class Unpacker {
  readonly #contents: ReadonlyMap<string, string>;
  readonly #leaveSplit: ReadonlySet<string>;
  readonly #values = new Map<string, AttributeValue>();
  readonly #sources = new Map<string, Source>();

  /** The message lists of the attributes in `leaveSplit` come back as an array of texts, one a message. */
  constructor(contents: ReadonlyMap<string, string>, leaveSplit: ReadonlySet<string> = new Set()) {
    this.#contents = contents;
    this.#leaveSplit = leaveSplit;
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
      dropped,
      events,
      links,
      source,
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
    };
  }

  event(body: string): SpanEvent {
    return this.#event(JSON.parse(body));
  }

  #event([name, time, attributes]: PackedEvent): SpanEvent {
    return { name, time: BigInt(time), attributes: this.#attributes(attributes) };
  }

  #source({ ref }: Reference): Source {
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
    return Object.fromEntries(attributes.map(([key, value]) => [key, this.#value(value, key)]));
  }

  #value(value: PackedValue, key = ""): AttributeValue {
    if (typeof value === "number") return BigInt(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#value(item));
    if ("ref" in value) return this.#content(value.ref);
    if ("items" in value) return this.#list(value, key);
    if ("map" in value) return this.#attributes(value.map);
    if ("int" in value) return BigInt(value.int);
    if ("double" in value) return Number(value.double);
    return new Uint8Array(Buffer.from(value.bytes, "base64"));
  }

  #list({ head, items, glue, tail }: PackedList, key: string): AttributeValue {
    const messages = items.map((item) => this.#content(item));
    if (head === "[" && tail === "]" && this.#leaveSplit.has(key)) return messages;
    // Concatenation shares the texts, where `join` would copy them into every span, read or not.
    const list = messages.reduce((text, message) => `${text}${glue}${message}`);
    return `${this.#value(head)}${list}${this.#value(tail)}`;
  }

  #content(hash: string): AttributeValue {
    let value = this.#values.get(hash);
    if (value === undefined) {
      value = this.#value(JSON.parse(this.#json(hash)));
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

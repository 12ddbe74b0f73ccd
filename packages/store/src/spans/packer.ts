import { hash } from "node:crypto";
import {
  type Attributes,
  type AttributeValue,
  isObject,
  type Source,
  type Span,
  type SpanEvent,
} from "@spanreel/trace";
import { splitBlobs } from "./blobs.ts";
import {
  BLOB_MARK,
  COMMON_KEYS,
  type PackedAttributes,
  type PackedEvent,
  type PackedPieces,
  type PackedSource,
  type PackedSpan,
  type PackedValue,
  VERBATIM,
} from "./packed.ts";
import { MAX_MESSAGES, type SplitText, splitMessages } from "./split-messages.ts";

/** About what a row of its own costs. Shorter values stay in their span. */
const LONG = 128;
/** What a tool was given and gave back comes again only inside a message, so a row of its own would spare nothing. */
const SAID_ONCE = { keyStart: "gen_ai.tool.call.", upTo: 1024 };
const KEY_NUMBERS = new Map(COMMON_KEYS.map((key, index) => [key, index]));
/** Rows travel as lines, and Postgres takes no NUL and no half of a surrogate pair. */
const NEEDS_ESCAPING = /[\0\n\ud800-\udfff]/;

/** 66 bits, which need only tell apart the contents of one trace. */
export function hashOf(json: string): string {
  return hash("sha1", json, "base64url").slice(0, 11);
}

/**
 * Packs the spans of one trace, and gathers the contents they refer to. Agents resend their whole history
 * with every call, so a trace would otherwise grow with the square of its length.
 */
export class Packer {
  /** By their hashes. */
  readonly contents = new Map<string, string>();
  readonly #texts = new Map<string, string>();
  /** By attribute, the latest list of messages, which the next call most likely sends again. */
  readonly #lists = new Map<string, SplitText>();
  readonly #sources = new Map<Source, string>();

  span(span: Span): string {
    const duration = span.endTime - span.startTime;
    const packed: PackedSpan = [
      span.parentSpanId,
      span.name,
      span.kind,
      String(span.startTime),
      Number.isSafeInteger(Number(duration)) ? Number(duration) : String(duration),
      span.status.code,
      span.status.message,
      this.#attributes(span.attributes),
      this.#source(span.source),
    ];
    if (span.droppedAttributes + span.events.length + span.links.length > 0 || span.hasRemoteParent) {
      packed[9] = span.droppedAttributes;
      packed[10] = span.events.map((event) => this.#event(event));
      packed[11] = span.links.map((link) => [link.traceId, link.spanId, this.#attributes(link.attributes)]);
    }
    if (span.hasRemoteParent) packed[12] = true;
    return JSON.stringify(packed);
  }

  event(event: SpanEvent): string {
    return JSON.stringify(this.#event(event));
  }

  #event({ name, time, attributes }: SpanEvent): PackedEvent {
    return [name, String(time), this.#attributes(attributes)];
  }

  #source(source: Source): string {
    let reference = this.#sources.get(source);
    if (!reference) {
      const { resource, scope } = source;
      const packed: PackedSource = [packMap(resource), scope.name, scope.version, packMap(scope.attributes)];
      reference = this.#keep(JSON.stringify(packed));
      this.#sources.set(source, reference);
    }
    return reference;
  }

  #attributes(attributes: Attributes): PackedAttributes {
    const packed: PackedAttributes = [];
    for (const key in attributes) {
      const value = attributes[key] ?? null;
      packed.push([
        KEY_NUMBERS.get(key) ?? key,
        isSaidOnce(key, value) ? value : this.#attribute(key, value),
      ]);
    }
    return packed;
  }

  #attribute(key: string, value: AttributeValue): PackedValue {
    if (isMessageList(value)) return value.map((message) => this.#value(message));
    const split =
      typeof value === "string" && value.length >= LONG && splitMessages(value, this.#lists.get(key));
    if (!split) return this.#value(value);
    this.#lists.set(key, split);
    const { head, glue, tail } = split;
    const items = split.items.map((item) => this.#keepText(item));
    return head + glue + tail === "[,]"
      ? { items }
      : { items, frame: [this.#value(head), glue, this.#value(tail)] };
  }

  #value(value: AttributeValue): PackedValue {
    if (typeof value === "string") return value.length < LONG ? value : { ref: this.#keepText(value) };
    const packed = pack(value);
    if (typeof packed !== "object") return packed;
    const json = JSON.stringify(packed);
    return json.length < LONG ? packed : { ref: this.#keep(json) };
  }

  #keepText(text: string): string {
    let key = this.#texts.get(text);
    if (key === undefined) {
      key = this.#keep(this.#text(text));
      this.#texts.set(text, key);
    }
    return key;
  }

  #text(text: string): string {
    const pieces = splitBlobs(text)?.map((piece, at) => (at % 2 === 0 ? piece : this.#keepBlob(piece)));
    if (pieces) return JSON.stringify({ pieces } satisfies PackedPieces);
    return NEEDS_ESCAPING.test(text) ? JSON.stringify(text) : VERBATIM + text;
  }

  #keepBlob(base64: string): PackedPieces["pieces"][number] {
    const blob = BLOB_MARK + hashOf(base64).slice(1);
    if (!this.contents.has(blob)) this.contents.set(blob, VERBATIM + base64);
    return { blob, length: base64.length };
  }

  #keep(json: string): string {
    const key = hashOf(json);
    this.contents.set(key, json);
    return key;
  }
}

function isSaidOnce(key: string, value: AttributeValue): value is string {
  return typeof value === "string" && value.length <= SAID_ONCE.upTo && key.startsWith(SAID_ONCE.keyStart);
}

function isMessageList(value: AttributeValue): value is AttributeValue[] {
  return Array.isArray(value) && value.length <= MAX_MESSAGES && isObject(value[0]) && "role" in value[0];
}

function pack(value: AttributeValue): PackedValue {
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : { int: String(value) };
  if (typeof value === "number") return { double: Object.is(value, -0) ? "-0" : String(value) };
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return { bytes: Buffer.from(value).toString("base64") };
  return Array.isArray(value) ? value.map(pack) : { map: packMap(value) };
}

function packMap(attributes: Attributes): PackedAttributes {
  return Object.entries(attributes).map(([key, value]) => [key, pack(value)]);
}

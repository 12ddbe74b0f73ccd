import { setOwn } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Attributes, AttributeValue } from "../span.ts";

/** A decoded OTLP message, from either encoding. Nothing in it is trusted yet. */
export type Wire = Record<string, unknown>;

/** The bits of a span's flags that say "it is known whether the parent is remote" and "it is". */
export const REMOTE_PARENT = 0x300;

export function isParentRemote(flags: unknown): boolean {
  return typeof flags !== "object" && (Number(flags) & REMOTE_PARENT) === REMOTE_PARENT;
}

/** A field that breaks OTLP's rules. It costs the span that holds it, not the request. */
export class WireError extends Error {}

export function readMessage(value: unknown, field: string): Wire {
  if (value === undefined || value === null) return {};
  if (typeof value !== "object" || Array.isArray(value)) throw new WireError(`${field} is not an object`);
  return value as Wire;
}

export function readList(value: unknown, field: string): unknown[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw new WireError(`${field} is not a list`);
  return value;
}

export function readString(value: unknown, field: string): string {
  if (value === undefined || value === null) return "";
  if (typeof value !== "string") throw new WireError(`${field} is not a string`);
  return value;
}

/** JSON has 64-bit integers as strings or numbers, and protobuf.js has them as two halves. */
function readInteger(value: unknown, field: string): bigint {
  if (value === undefined || value === null) return 0n;
  if (typeof value === "bigint") return value;
  if (typeof value === "number" && Number.isInteger(value)) return BigInt(value);
  if (typeof value === "string" && /^-?\d{1,20}$/.test(value)) return BigInt(value);
  const { low, high } = value as Wire;
  if (!Number.isInteger(low) || !Number.isInteger(high)) throw new WireError(`${field} is not an integer`);
  return (BigInt(high as number) << 32n) + BigInt((low as number) >>> 0);
}

export function readUnsigned(value: unknown, field: string, bits: number): bigint {
  const integer = readInteger(value, field);
  if (integer !== BigInt.asUintN(bits, integer)) throw new WireError(`${field} is out of range`);
  return integer;
}

/** Nanoseconds since 1970, up to the year 2262. */
export function readTime(value: unknown, field: string): bigint {
  return readUnsigned(value, field, 63);
}

/** OTLP asks for the number, but some exporters write the name. An unknown value reads as the default. */
export function readEnum(value: unknown, names: readonly string[]): number {
  if (typeof value === "object") return 0;
  const index = names.indexOf(String(value));
  if (index >= 0) return index;
  return names[Number(value)] ? Number(value) : 0;
}

/** An id as lower-case hex, or null if it is empty or all zeros. Takes bytes, hex or base64. */
export function readId(value: unknown, field: string, byteLength: number): string | null {
  const hex = toHex(value ?? "", byteLength);
  if (hex !== undefined && /^0*$/.test(hex)) return null;
  if (hex?.length !== byteLength * 2) throw new WireError(`${field} is not ${byteLength * 2} hex digits`);
  return hex;
}

function toHex(value: unknown, byteLength: number): string | undefined {
  if (Buffer.isBuffer(value)) return value.toString("hex");
  if (Array.isArray(value) && value.length === 0) return "";
  if (typeof value !== "string") return undefined;
  if (/^[\da-f]*$/i.test(value)) return value.toLowerCase();
  const isBase64 = value.length === Math.ceil(byteLength / 3) * 4 && /^[\w+/-]+=+$/.test(value);
  return isBase64 ? Buffer.from(value, "base64").toString("hex") : undefined;
}

export function readAttributes(list: unknown, depth = 0): Attributes {
  const attributes: Attributes = {};
  for (const entry of readList(list, "attributes")) {
    const { key, value } = readMessage(entry, "an attribute");
    setOwn(attributes, readString(key, "an attribute's key"), readValue(value, depth));
  }
  return attributes;
}

export function readValue(wire: unknown, depth = 0): AttributeValue {
  if (depth > LIMITS.nesting)
    throw new WireError(`an attribute is nested over ${LIMITS.nesting} levels deep`);
  const value = readMessage(wire, "an attribute's value");
  for (const field of Object.keys(value)) {
    const content = value[field];
    if (content === null) continue;
    switch (field) {
      case "stringValue":
        return readString(content, field);
      case "boolValue":
        return content === true || content === "true";
      case "intValue":
        return readIntValue(content);
      case "doubleValue":
        return Number(content);
      case "bytesValue":
        return new Uint8Array(
          content instanceof Uint8Array ? content : Buffer.from(readString(content, field), "base64"),
        );
      case "arrayValue":
        return readList(readMessage(content, field).values, field).map((item) => readValue(item, depth + 1));
      case "kvlistValue":
        return readAttributes(readMessage(content, field).values, depth + 1);
    }
  }
  return null;
}

/** A wrong number, such as a token count of "NaN", is kept as it came rather than costing the span. */
function readIntValue(content: unknown): AttributeValue {
  if (typeof content === "string" && !/^-?\d{1,20}$/.test(content)) return content;
  if (typeof content === "number" && !Number.isInteger(content)) return content;
  const integer = readInteger(content, "intValue");
  return integer === BigInt.asIntN(64, integer) ? integer : String(integer);
}

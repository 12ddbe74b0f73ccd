import type { Json } from "./json.ts";
import type { AttributeValue } from "./span.ts";

/** An attribute's value as JSON: integers are numbers where that is exact, and bytes are base64. */
export function attributeToJson(value: AttributeValue): Json {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  if (Array.isArray(value)) return value.map(attributeToJson);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, attributeToJson(member)]));
}

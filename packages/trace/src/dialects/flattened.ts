import { attributeToJson } from "../attribute-json.ts";
import { type Json, type JsonObject, setOwn } from "../json.ts";
import type { Attributes } from "../span.ts";

/** The attributes whose keys start with `prefix`, without it. */
export function fieldsUnder(attributes: Attributes, prefix: string): JsonObject | undefined {
  let fields: JsonObject | undefined;
  for (const key in attributes) {
    if (!key.startsWith(prefix)) continue;
    fields ??= {};
    setOwn(fields, key.slice(prefix.length), attributeToJson(attributes[key] ?? null));
  }
  return fields;
}

/** Rebuilds a list that was flattened into `<prefix>0.role`, `<prefix>1.role` and so on. */
export function listUnder(attributes: Attributes, prefix: string): JsonObject[] | undefined {
  const items = new Map<number, [string, Json][]>();
  for (const [key, value] of Object.entries(fieldsUnder(attributes, prefix) ?? {})) {
    const [, index, field] = /^(\d+)\.(.+)$/.exec(key) ?? [];
    if (field === undefined) continue;
    const fields = items.get(Number(index)) ?? [];
    items.set(Number(index), fields);
    fields.push([field, value]);
  }
  if (items.size === 0) return undefined;
  return [...items].sort(([a], [b]) => a - b).map(([, fields]) => Object.fromEntries(fields));
}

import { isObject, type Json, type JsonObject, stringifyJson } from "@spanreel/trace";

/** Marks each `$ref`, so that the validator can count how many it follows. */
export const REF_COUNTER = "spanreel:ref";

const COMBINERS = ["allOf", "anyOf", "oneOf", "$ref", "if"];
const OPENERS = ["additionalProperties", "unevaluatedProperties", "patternProperties"];

/**
 * A tool's schema as its author meant it. JSON Schema lets any further property through unless told
 * otherwise, but a tool that lists its parameters does not expect others.
 */
export function strictSchema(root: JsonObject): JsonObject {
  // A definition that may be one of several parts of an object cannot refuse the others' properties.
  const definitionsAreParts = stringifyJson(root).includes('"allOf"');

  function visit(node: Json, isPart = false): Json {
    if (!isObject(node)) return node;
    const { $schema, id, ...schema } = node;
    const lists = isObject(node.properties) && (node === root || Object.keys(node.properties).length > 0);
    if (lists && !isPart && ![...COMBINERS, ...OPENERS].some((key) => key in node)) {
      schema.additionalProperties = false;
    }
    if ("$ref" in node) schema[REF_COUNTER] = true;
    for (const key of ["properties", "$defs", "definitions"]) {
      const members = node[key];
      if (!isObject(members)) continue;
      const areParts = key !== "properties" && definitionsAreParts;
      schema[key] = Object.fromEntries(
        Object.entries(members).map(([name, member]) => [name, visit(member, areParts)]),
      );
    }
    for (const key of ["allOf", "anyOf", "oneOf"]) {
      const branches = node[key];
      if (Array.isArray(branches))
        schema[key] = branches.map((branch) => visit(branch, isPart || lists || key === "allOf"));
    }
    if (Array.isArray(node.items)) {
      // Draft 7 wrote a tuple as a list under `items`.
      schema.prefixItems = node.items.map((item) => visit(item));
      schema.items = node.additionalItems ?? true;
    } else if (node.items !== undefined) schema.items = visit(node.items);
    return schema;
  }

  return visit(root) as JsonObject;
}

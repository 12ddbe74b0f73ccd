import { LRUCache } from "lru-cache";
import { asArray, asObject, asString, isObject, type Json, type JsonObject, unwrapJson } from "../json.ts";
import type { Effect, ToolDefinition } from "../step.ts";

/** Every call of an agent offers the same tools. Sharing the objects also lets others cache by identity. */
const parsed = new LRUCache<string, ToolDefinition[]>({
  max: 1024,
  maxSize: 4_000_000,
  sizeCalculation: (_, text): number => text.length + 1,
});

/** Reads tool definitions in any common shape: one or a list, as JSON or as its text. */
export function readTools(value: Json | undefined): ToolDefinition[] {
  if (Array.isArray(value)) return value.flatMap(readTools);
  if (isObject(value)) return readDefinitions(value);
  if (typeof value !== "string") return [];
  let tools = parsed.get(value);
  if (!tools) {
    const content = unwrapJson(value);
    tools = readTools(typeof content === "string" ? { name: content } : content);
    parsed.set(value, tools);
  }
  return tools;
}

function readDefinitions(entry: JsonObject): ToolDefinition[] {
  const declarations = asArray(entry.function_declarations ?? entry.functionDeclarations);
  if (declarations) return readTools(declarations);
  const tool = asObject(entry.function ?? entry.toolSpec ?? entry.custom) ?? entry;
  // A provider's own tool, such as web search, may have only a type.
  const name = asString(tool.name ?? tool.type);
  if (!name) return [];
  const effect = effectOf(tool) ?? effectOf(entry);
  const pollingBudget = tool.pollingBudget ?? entry.pollingBudget;
  return [
    {
      name,
      description: asString(tool.description) ?? null,
      parameters: schemaOf(tool),
      ...(effect && { effect }),
      ...(typeof pollingBudget === "number" && { pollingBudget }),
    },
  ];
}

function schemaOf(tool: JsonObject): JsonObject | null {
  const given = tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? tool.parameters_json_schema;
  const schema = asObject(unwrapJson(given ?? tool.arguments));
  if (!schema) return null;
  // Bedrock and Vercel wrap the schema, and Gemini writes its types in capitals.
  const inner = asObject(schema.json ?? schema.jsonSchema) ?? schema;
  return inner.type === "OBJECT" ? (lowerCaseTypes(inner) as JsonObject) : inner;
}

function lowerCaseTypes(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(lowerCaseTypes);
  if (!isObject(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) => [
      key,
      key === "type" && typeof value === "string" ? value.toLowerCase() : lowerCaseTypes(value),
    ]),
  );
}

/** As declared by the tool, or by MCP's hints. */
function effectOf({ effect, annotations }: JsonObject): Effect | undefined {
  if (effect === "read" || effect === "write" || effect === "destructive") return effect;
  const { readOnlyHint, destructiveHint } = asObject(annotations) ?? {};
  if (readOnlyHint === true) return "read";
  if (destructiveHint === true) return "destructive";
  return readOnlyHint === false || destructiveHint === false ? "write" : undefined;
}

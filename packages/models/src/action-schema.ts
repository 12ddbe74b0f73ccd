import type { JsonObject, ToolDefinition } from "@spanreel/trace";

/** What one JSON action may be: a call of a tool on offer, with arguments that fit it, or the answer. */
export function actionSchema(tools: readonly ToolDefinition[]): JsonObject {
  const calls = tools.map(({ name, parameters }) =>
    objectOf({ tool: { const: name }, arguments: parameters ?? { type: "object" } }),
  );
  return { anyOf: [...calls, objectOf({ answer: { type: "string" } })] };
}

function objectOf(properties: JsonObject): JsonObject {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

import { isObject, type Json, type JsonObject, stringifyJson, type ToolDefinition } from "@spanreel/trace";

/** A task done with one call, for the model to imitate. */
export interface ActionExample {
  task: string;
  tool: string;
  args: JsonObject;
  result: string;
  answer: string;
}

const RULES = `You act by replying with one JSON object and nothing else.
To use a tool: {"tool": "<name>", "arguments": {<as in its schema>}}
To finish: {"answer": "<your reply to the user>"}
After using a tool, stop and wait for its result. Never write a result yourself.
If a tool can compute, count or look something up, use it: never work it out in your head.
If a tool fails, correct the call, or say in your answer that it failed.`;

const CALCULATES = /calc|math|run_?code|python|eval/i;

/** Examples use only the tools on offer, because a small model calls whatever it has seen called. */
export function actionPrompt(tools: readonly ToolDefinition[], examples?: readonly ActionExample[]): string {
  const offered = (examples ?? []).filter(({ tool }) => tools.some(({ name }) => name === tool));
  const shown = offered.length > 0 ? offered : [...tools.slice(0, 1).map(shapeExample), ...sumExample(tools)];
  return [RULES, "Tools:", ...tools.map(describeTool), ...shown.map(writeExample)].join("\n\n");
}

export function writeAction(call: { name: string; arguments: Json }): string {
  return stringifyJson({ tool: call.name, arguments: call.arguments });
}

export function writeResult({
  name,
  result,
  failed,
}: {
  name: string;
  result: string;
  failed?: boolean;
}): string {
  return `${failed ? "Error from" : "Result of"} ${name}:\n${result}`;
}

function describeTool({ name, description, parameters }: ToolDefinition): string {
  return `${name}: ${description ?? ""}\nSchema: ${stringifyJson(parameters ?? { type: "object" })}`;
}

function writeExample({ task, tool: name, args, result, answer }: ActionExample): string {
  return [
    "Example:",
    `User: ${task}`,
    `You: ${writeAction({ name, arguments: args })}`,
    `User: ${writeResult({ name, result })}`,
    `You: ${stringifyJson({ answer })}`,
  ].join("\n");
}

function shapeExample({ name, parameters }: ToolDefinition): ActionExample {
  return {
    task: `<a task that needs ${name}>`,
    tool: name,
    args: sampleArguments(parameters ?? {}),
    result: "<what it returned>",
    answer: "<what the result shows>",
  };
}

function sumExample(tools: readonly ToolDefinition[]): ActionExample[] {
  const tool = tools.find(({ name }) => CALCULATES.test(name));
  const [only, ...others] = Object.entries(sampleArguments(tool?.parameters ?? {}));
  if (!tool || typeof only?.[1] !== "string" || others.length > 0) return [];
  const args = { [only[0]]: "1234 * 5678" };
  return [
    {
      task: "What is 1234 times 5678?",
      tool: tool.name,
      args,
      result: "7006652",
      answer: "It is 7,006,652.",
    },
  ];
}

function sampleArguments({ properties, required }: JsonObject): JsonObject {
  if (!isObject(properties) || !Array.isArray(required)) return {};
  const needed = Object.entries(properties).filter(([name]) => required.includes(name));
  return Object.fromEntries(
    needed.map(([name, schema]) => [name, sample(name, isObject(schema) ? schema : {})]),
  );
}

function sample(name: string, schema: JsonObject): Json {
  if (Array.isArray(schema.enum)) return schema.enum[0] ?? null;
  if (schema.type === "number" || schema.type === "integer") return 1;
  if (schema.type === "boolean") return true;
  if (schema.type === "array") return [sample(name, isObject(schema.items) ? schema.items : {})];
  return schema.type === "object" ? sampleArguments(schema) : `<${name}>`;
}

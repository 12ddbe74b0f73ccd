import { isObject, type Json, type JsonObject, type ToolDefinition } from "@spanreel/trace";
import { holdsPlaceholder } from "@spanreel/trace/redact/placeholder";
import type { ErrorObject } from "ajv";
import { nearestName } from "../facts/text/nearest-name.ts";
import { listOf, showValue } from "../wording.ts";
import { validatorFor } from "./validator.ts";

const MAX_PROBLEMS = 5;

/** What is wrong with a call's arguments, in words that a model can act on, or null if nothing is. */
export function checkArguments(tool: ToolDefinition, args: Json, isRedacted = false): string | null {
  const problems = argumentProblems(tool.parameters ?? {}, args, isRedacted);
  if (!problems?.length) return null;
  return `The arguments of ${tool.name} are not valid: ${problems.join("; ")}.${parametersOf(tool)} Correct them and call it again.`;
}

/**
 * The first few ways in which arguments break a schema. Null if the schema itself cannot be used.
 * In redacted arguments, a value that holds a placeholder is taken to have been valid.
 */
export function argumentProblems(schema: JsonObject, args: Json, isRedacted = false): string[] | null {
  if (typeof args === "string" && schema.type !== "string")
    return [`${showValue(args)} is not a JSON object`];
  const errors = validatorFor(schema)(args)?.filter(
    ({ data }) => !(isRedacted && typeof data === "string" && holdsPlaceholder(data)),
  );
  if (!errors) return null;
  const unions = errors
    .filter(({ keyword }) => keyword === "anyOf" || keyword === "oneOf")
    .slice(0, MAX_PROBLEMS);
  const isBranch = (error: ErrorObject): boolean =>
    unions.some((union) => error.schemaPath.startsWith(`${union.schemaPath}/`));
  return [
    ...new Set(
      errors
        .filter((error) => !isBranch(error))
        .slice(0, MAX_PROBLEMS)
        .map(explain),
    ),
  ];
}

function explain({ keyword, instancePath, params, message, data, parentSchema }: ErrorObject): string {
  const path = instancePath.split("/").slice(1);
  const field = (...more: string[]): string => showValue([...path, ...more].join("."));
  const subject = path.length > 0 ? field() : "the arguments";
  const given = showValue(data as Json);
  switch (keyword) {
    case "required":
      return `${field(params.missingProperty)} is missing`;
    case "additionalProperties": {
      const nearest = nearestName(params.additionalProperty, Object.keys(parentSchema?.properties ?? {}));
      return `${field(params.additionalProperty)} is not a parameter${nearest ? ` (the nearest is "${nearest}")` : ""}`;
    }
    case "type":
      return `${subject} must be of type ${[params.type].flat().join(" or ")}, not ${given}`;
    case "enum":
      return `${subject} must be ${listOf(params.allowedValues.map(showValue), { most: 20, last: "or" })}, not ${given}`;
    case "anyOf":
    case "oneOf":
      return `${subject} must have one of the forms that the schema allows, not ${given}`;
    default:
      return `${subject} ${message}`;
  }
}

function parametersOf({ parameters }: ToolDefinition): string {
  if (!isObject(parameters?.properties)) return "";
  const required = Array.isArray(parameters.required) ? parameters.required : [];
  const names = Object.keys(parameters.properties).map((name) =>
    required.includes(name) ? `${name} (required)` : name,
  );
  return names.length > 0 ? ` It takes ${listOf(names, { most: 30 })}.` : " It takes no arguments.";
}

import {
  asString,
  dig,
  type Effect,
  isObject,
  type Json,
  type JsonObject,
  messageOf,
  type ToolDefinition,
  UserError,
} from "@spanreel/trace";
import { holdsPlaceholder } from "@spanreel/trace/redact/placeholder";
import { ToolError } from "./tool-error.ts";

/** What the runtime is told of a tool, and the model is not. */
export interface ToolTraits {
  /** Whether a second identical call is harmless. Reads always are. */
  idempotent?: boolean;
  timeoutMs?: number;
  /** The names of the agent's secrets that it may read. */
  secrets?: readonly string[];
  /**
   * `web` takes URLs or searches, never local paths. `code` runs its `code` argument.
   * `find-files` takes a `pattern` and lists the matching paths, which lets the healer look for a file.
   */
  role?: "web" | "code" | "find-files";
  /** The folder that its relative paths start from. */
  root?: string;
}

export interface Tool extends ToolDefinition, ToolTraits {
  /** What is wrong with some arguments, by rules that the JSON Schema cannot express. Redacted values are excused. */
  check?(args: Json, isRedacted?: boolean): Promise<string | null>;
  execute(args: Json, context: ToolContext): unknown;
}

export interface ToolContext {
  /** Fires when the run is aborted or the tool's time is up. */
  signal: AbortSignal;
  /** The tools on offer. */
  tools: readonly ToolDefinition[];
  secret(name: string): string;
  /** Declares the items that were really handled. Coverage is counted from these. */
  processed(...items: (string | readonly string[])[]): void;
  progress(note: string): void;
  /** Marks the result as coming from a cache of the tool's own. */
  fromCache(): void;
  /** Calls another tool, through the guards. Throws a `ToolError` if it is rejected or fails. */
  callTool(name: string, args: Json): Promise<string>;
  /** Offers a new tool until the conversation ends. Throws a `ToolError` if the name is taken. */
  addTool(tool: Tool): void;
}

/** A zod schema, or any other that follows Standard Schema and can write itself as JSON Schema. */
export interface Schema<Args> {
  "~standard": {
    validate(value: unknown): Validation<Args> | Promise<Validation<Args>>;
    jsonSchema?: { input(options: { target: "draft-2020-12" }): Record<string, unknown> };
  };
}

type Validation<Args> = { value: Args; issues?: undefined } | { issues: readonly Issue[] };
type Issue = { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined };

export interface ToolSpec<Args> extends ToolTraits {
  name: string;
  description: string;
  /** A zod schema or a JSON Schema, of an object. Leave it out for a tool with no arguments. */
  parameters?: Schema<Args> | JsonObject;
  effect?: Effect;
  /** How many identical calls are expected of a tool that is meant to be polled. */
  pollingBudget?: number;
  /** A string reaches the model as it is, and anything else as JSON. Throw to fail. */
  execute(args: Args, context: ToolContext): unknown;
}

const NAME = /^[\w-]{1,64}$/;

export function tool<Args = JsonObject>(spec: ToolSpec<Args>): Tool {
  const { name, parameters = { type: "object", properties: {} }, execute } = spec;
  if (typeof name !== "string" || !NAME.test(name)) {
    throw new UserError(`"${name}" cannot name a tool. Use up to 64 letters, digits, _ and -.`);
  }
  if (typeof execute !== "function") throw new UserError(`The tool ${name} needs an execute function.`);
  if (!isSchema(parameters)) {
    // The schema guard has held the arguments to the schema, which is all that is known of their type.
    return { ...spec, parameters: ofObject(name, parameters), execute: execute as Tool["execute"] };
  }

  const schema = parameters["~standard"];
  return {
    ...spec,
    parameters: ofObject(name, toJsonSchema(name, parameters)),
    async check(args, isRedacted): Promise<string | null> {
      const { issues = [] } = await schema.validate(args);
      const isExcused = (issue: Issue): boolean =>
        holdsPlaceholder(asString(dig(args, ...pathOf(issue))) ?? "");
      const standing = isRedacted ? issues.filter((issue) => !isExcused(issue)) : issues;
      return standing.length > 0 ? describeIssues(name, standing) : null;
    },
    async execute(args, context): Promise<unknown> {
      const parsed = await schema.validate(args);
      if (parsed.issues) throw new ToolError("bad-arguments", describeIssues(name, parsed.issues));
      return execute(parsed.value, context);
    },
  };
}

/** The part of a tool that a model is shown and a trace records. */
export function definitionOf({ name, description, parameters, effect, pollingBudget }: Tool): ToolDefinition {
  return {
    name,
    description,
    parameters,
    ...(effect && { effect }),
    ...(pollingBudget !== undefined && { pollingBudget }),
  };
}

export function isSafeToRepeat(tool: Tool): boolean {
  return tool.effect === "read" || tool.idempotent === true;
}

function isSchema<Args>(parameters: Schema<Args> | JsonObject): parameters is Schema<Args> {
  // zod hangs a hidden `~standard` on the JSON Schemas that it writes, too.
  return "~standard" in parameters && !("$schema" in parameters);
}

function toJsonSchema(name: string, schema: Schema<unknown>): JsonObject {
  const writer = schema["~standard"].jsonSchema;
  if (!writer) throw new UserError(`The parameters of ${name} need zod 4.2 or later, or a JSON Schema.`);
  try {
    const { $schema, ...written } = writer.input({ target: "draft-2020-12" });
    return written as JsonObject;
  } catch (error) {
    throw new UserError(`The parameters of ${name} cannot be shown to a model: ${messageOf(error)}.`);
  }
}

function ofObject(name: string, schema: JsonObject): JsonObject {
  const isBareShape = Object.values(schema).some((value) => isObject(value) && "~standard" in value);
  if (isBareShape || (schema.type ?? "object") !== "object") {
    throw new UserError(`The parameters of ${name} must describe an object, as z.object({ ... }) does.`);
  }
  return { type: "object", ...schema };
}

function pathOf({ path = [] }: Issue): (string | number)[] {
  return path
    .map((part) => (typeof part === "object" ? part.key : part))
    .map((key) => (typeof key === "number" ? key : String(key)));
}

function describeIssues(name: string, issues: readonly Issue[]): string {
  const problems = issues.map((issue) => [pathOf(issue).join("."), issue.message].filter(Boolean).join(": "));
  return `The arguments of ${name} are not valid. ${problems.join("; ")}.`;
}

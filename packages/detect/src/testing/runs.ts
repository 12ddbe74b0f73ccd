import { type Json, type Run, type Step, type ToolCall, type ToolDefinition, toText } from "@spanreel/trace";
import { type DetectOptions, detect } from "../detect.ts";
import { describeKind } from "../kinds.ts";

type Move = (tools: ToolDefinition[] | null) => object[];

const usage = {
  inputTokens: 1400,
  outputTokens: 100,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
};
const model = (tools: ToolDefinition[] | null, more: object) => ({
  type: "model",
  model: "m",
  provider: null,
  system: null,
  tools,
  text: null,
  reasoning: null,
  calls: [],
  stopReason: null,
  usage,
  costUsd: 0.01,
  error: null,
  ...more,
});

export const user =
  (text: string): Move =>
  () => [{ type: "user", text }];
export const says =
  (text: string, system: string | null = null): Move =>
  (tools) => [model(tools, { text, system })];
export const step =
  (fields: object): Move =>
  () => [fields];
export const call =
  (name: string, args: Json, result: Json = "ok", more: Partial<ToolCall> = {}): Move =>
  (tools) => [
    model(tools, { calls: [{ callId: "c", name, arguments: args }] }),
    {
      type: "tool",
      callId: "c",
      name,
      arguments: args,
      caller: "model",
      outcome: "ok",
      result: result === null ? null : toText(result),
      errorClass: null,
      items: null,
      cacheHit: false,
      ...more,
    },
  ];
export const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

interface Setup extends Partial<Run> {
  /** By default, every tool that is called, with no schema. */
  tools?: (string | Partial<ToolDefinition>)[] | null;
}

export function runOf(script: (Move | Move[])[], { tools, ...fields }: Setup = {}): Run {
  const moves = script.flat();
  const called = moves
    .flatMap((move) => move(null))
    .flatMap((made) => ("name" in made ? [String(made.name)] : []));
  const offered =
    tools === null
      ? null
      : (tools ?? [...new Set(called)]).map((tool) => ({
          name: "",
          description: null,
          parameters: {},
          ...(typeof tool === "string" ? { name: tool } : tool),
        }));
  const steps = moves
    .flatMap((move) => move(offered))
    .map(
      (made, index) =>
        ({ spanId: `s${index}`, subAgent: null, startedAt: null, endedAt: null, ...made }) as Step,
    );
  return {
    status: "ok",
    stopReason: null,
    agent: "a",
    history: [],
    declared: {},
    reportedFindings: [],
    steps,
    ...fields,
  } as Run;
}

export function diagnose(script: (Move | Move[])[], setup?: Setup, options?: DetectOptions) {
  const diagnosis = detect(runOf(script, setup), options);
  const thrown = diagnosis.cannotTell.find(({ kind, broken }) => broken && describeKind(kind));
  if (thrown) throw new Error(thrown.reason);
  return diagnosis;
}
export const kinds = (...given: Parameters<typeof diagnose>) =>
  diagnose(...given).findings.map(({ kind }) => kind);
export const untold = (...given: Parameters<typeof diagnose>) =>
  diagnose(...given).cannotTell.map(({ kind }) => kind);

/** The moves of a coding agent. */
export const bash = (command: string, result = "", more: Partial<ToolCall> = {}) =>
  call("Bash", { command }, result, more);
export const edit = (path: string, removed: string, added: string) =>
  call("Edit", { file_path: path, old_string: removed, new_string: added }, `${path} has been updated.`);

import type { Attempt, ToolDefinition } from "@spanreel/trace";
import type { AgentSettings } from "../../agent-settings.ts";
import { lazy, memoByObject } from "../../memo.ts";
import { type Fact, known, unknown } from "../fact.ts";
import { payloadOf } from "../text/structure.ts";
import { type Doings, doingsOfCall, isGesture } from "./effect.ts";
import { outcomeOf, stateAfterTimeout } from "./failure.ts";
import { type Doing, isWrite } from "./operation.ts";
import { gistOf, keyOf } from "./sameness.ts";

/** A call, with what can be worked out about it. */
export interface Call extends Doings, Placing {
  step: Attempt;
  name: string;
  /** Equal for the same tool with the same arguments. */
  key: string;
  /** What the model was told, or null if that was not recorded. */
  result: string | null;
  /** The result without its clock times, durations and request ids, for comparing. */
  gist(): string | null;
  /** A call that a guard rejected has failed, and one that was healed has worked. */
  outcome: Fact<"worked" | "failed">;
  /** Short for an outcome that is known to be a failure. */
  failed: boolean;
  /** Short for the effect, with `run` where that is unknown. */
  doing: Doing;
  /** Its own among the tools on offer. */
  definition: ToolDefinition | undefined;
}

/** Where a call stands in its run. */
export interface Placing {
  /** Its place among the run's steps. */
  index: number;
  /** The model call that asked for it, or -1. */
  askedAt: number;
  /** The user turn that it serves, or -1. */
  turnAt: number;
  /** How often the conversation had been replaced by a summary before it. */
  compactions: number;
  /** The tools on offer when it was made. */
  offered: readonly ToolDefinition[] | null;
}

const REJECTED = known("failed" as const, "declared");

export function callOf(step: Attempt, placing: Placing, settings: AgentSettings, previous?: Call): Call {
  const { name } = step;
  const { index, askedAt, turnAt, compactions, offered } = placing;
  const definition = offered ? definitionsByName(offered).get(name) : undefined;
  const declared = settings.ofTool(name).findLast((layer) => layer.effect)?.effect ?? definition?.effect;
  const { effect, operations } = doingsOfStep(step, {
    name,
    description: definition?.description,
    effect: declared,
  });
  const { key, result, gist, outcome: reported, showsState } = readingOf(step);
  const hasMoved = showsState && gist() !== previous?.gist();
  const outcome = hasMoved
    ? unknown("The call timed out, yet its result shows that something changed.")
    : reported;
  const [doing, failed] = [effect.value ?? "run", outcome.value === "failed"];
  // biome-ignore format: one literal with no spread is several times faster on a long run.
  return { index, askedAt, turnAt, compactions, offered, step, name, key, result, gist, definition, effect, operations, doing, outcome, failed };
}

const definitionsByName = memoByObject(
  (tools: readonly ToolDefinition[]) => new Map(tools.map((tool) => [tool.name, tool])),
);

const readingOf = memoByObject((step: Attempt) => {
  const result = step.type === "guard" ? step.message : payloadOf(step.result);
  const outcome = step.type === "guard" ? REJECTED : outcomeOf(step);
  const failed = outcome.value === "failed";
  const state = failed && result && isGesture(step) ? stateAfterTimeout(result) : null;
  const gist = lazy(() => (result === null ? null : gistOf(state ?? result, failed && !state)));
  return { key: keyOf(step), result, gist, outcome, showsState: state !== null };
});

/** As `isFailure`, for a step of a run, whose result is then read only once. */
export function hasFailed(step: Attempt): boolean {
  return readingOf(step).outcome.value === "failed";
}

const doingsByEffect = memoByObject((_: Attempt): Record<string, Doings> => ({}));

/** A live agent asks again after each step, and only other settings can change the answer. */
function doingsOfStep(step: Attempt, tool: Parameters<typeof doingsOfCall>[0]): Doings {
  const [earlier, effect] = [doingsByEffect(step), tool.effect ?? "none"] as const;
  earlier[effect] ??= doingsOfCall(tool, step.arguments);
  return earlier[effect];
}

/** The calls that one model reply asked for are one try: none of them could learn from another. */
export function tryOf({ askedAt, index }: Call): number {
  return askedAt < 0 ? index : askedAt;
}

export function stepsOf(calls: readonly { index: number }[]): number[] {
  return calls.map(({ index }) => index);
}

/** Whether any part of it changed something. A script that ends in an error may have got that far. */
export function hasChanged({ failed, operations }: Call): boolean {
  return (!failed || operations.length > 1) && operations.some(isWrite);
}

/** Whether it starts other programs. */
export function isShell({ name, operations }: Call): boolean {
  return operations.some(({ program }) => program !== name);
}

/** What was really called: the tool or, through a shell, the first program that does more than look around. */
export function subjectOf({ name, operations }: Call): string {
  const main =
    operations.find(({ doing }) => doing !== "read") ?? operations.find(({ program }) => program !== "cd");
  return main?.program ?? name;
}

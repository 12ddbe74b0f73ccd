import { isFailure } from "@spanreel/detect";
import { type Attempt, isAttempt, type Run, type ToolDefinition, UserError } from "@spanreel/trace";
import { distance } from "fastest-levenshtein";
import { isKnownRead, isKnownWrite } from "../call-effect.ts";
import { describeCall } from "../describe-step.ts";
import type { CallPattern, CaseFile, Expectations } from "../golden/schemas.ts";
import { NOT_RECORDED } from "../play/recorded-tools.ts";
import { excerpt } from "../wording.ts";
import { type Check, type Failure, failed, failedAt } from "./check.ts";
import { describePattern, matchesCall } from "./match-call.ts";

type Placed = Attempt & { index: number };

const show = (call: Placed): string => excerpt(describeCall(call));

/** A call that a guard rejected counts as asked for, but not as made. */
export const checkTools: Check = function* ({ tools = {} }, { run, ignoreArguments }) {
  const asked = run.steps.flatMap((step, index) => (isAttempt(step) ? [{ ...step, index }] : []));
  const made = asked.filter(({ type }) => type === "tool");

  for (const pattern of tools.called ?? []) {
    if (!made.some((call) => matchesCall(pattern, call)))
      yield failed(`Expected a call of ${describePattern(pattern)}.`);
  }
  for (const pattern of tools.notCalled ?? []) {
    const call = asked.find((candidate) => matchesCall(pattern, candidate));
    if (call) yield failedAt(call.index, `${show(call)} was not to be called.`);
  }
  if (tools.inOrder) yield* checkOrder(tools.inOrder, made);
  if (tools.path) yield* checkPath(tools.path, made);
  if (tools.writes)
    yield* checkWrites(
      tools.writes.map((pattern) => without(pattern, ignoreArguments)),
      writesOf(run, writersIn(tools.writes, run)),
    );
};

/** A misspelt tool is never called, and so would pass for ever. One that a model made up may well be meant. */
export function checkToolNames(
  { tools }: Expectations,
  { steps }: Run,
  own: readonly ToolDefinition[],
  path: string,
): void {
  if (!tools?.notCalled) return;
  const named = steps.flatMap((step) =>
    step.type === "model" ? [...(step.tools ?? []), ...step.calls] : [],
  );
  const known = [...new Set([...own, ...named].map(({ name }) => name))];
  for (const pattern of tools.notCalled) {
    const name = typeof pattern === "string" ? pattern : pattern.name;
    const meant = !known.includes(name) && known.find((other) => isSlipFor(name, other));
    if (meant) throw new UserError(`${path}: there is no tool named "${name}". Did you mean "${meant}"?`);
  }
}

/** A letter added, lost or swapped. One that is changed may well make another tool, as from `get_user` to `set_user`. */
function isSlipFor(typed: string, name: string): boolean {
  const lettersOf = (word: string): string => [...word].sort().join("");
  if (typed.length !== name.length) return distance(typed, name) === 1;
  return distance(typed, name) === 2 && lettersOf(typed) === lettersOf(name);
}

/** All the writes that a case lists, the narrowest first. Undefined if it leaves some of its writes open. */
export function expectedWritesOf({
  expect,
  turns = [],
  ignoreArguments = {},
}: Pick<CaseFile, "expect" | "turns" | "ignoreArguments">): CallPattern[] | undefined {
  const byTurn = turns.map((turn) => turn.expect?.tools?.writes);
  const listed =
    expect?.tools?.writes ??
    (turns.length > 0 && byTurn.every(Boolean) ? byTurn.flatMap((writes) => writes ?? []) : undefined);
  return listed && narrowestFirst(listed.map((pattern) => without(pattern, ignoreArguments)));
}

/** So that a bare name does not take the call that another pattern needs. */
function narrowestFirst(patterns: CallPattern[]): CallPattern[] {
  const width = (pattern: CallPattern): number =>
    typeof pattern === "string" ? 0 : Object.keys(pattern.arguments ?? {}).length;
  return patterns.toSorted((a, b) => width(b) - width(a));
}

/**
 * The tools that are known to write only because a case lists them. A shell is none of them, since its effect shows
 * in some of its calls, and the others may be anything.
 */
export function writersIn(writes: readonly CallPattern[], { steps }: Run): Set<string> {
  const names = new Set(writes.map((pattern) => (typeof pattern === "string" ? pattern : pattern.name)));
  for (const { calls, tools } of steps.filter((step) => step.type === "model"))
    for (const call of calls)
      if (isKnownWrite(call, tools) || isKnownRead(call, tools)) names.delete(call.name);
  return names;
}

/** The writes that took effect, or would have if the recording had held them. Every call of one of the `writers` is one. */
export function writesOf({ steps }: Run, writers: ReadonlySet<string> = new Set()): Placed[] {
  const offers = new Map<string | undefined, readonly ToolDefinition[] | null>();
  return steps.flatMap((step, index) => {
    if (step.type === "model") offers.set(step.subAgent?.spanId, step.tools);
    const offered = offers.get(step.subAgent?.spanId) ?? [];
    if (step.type !== "tool" || (isFailure(step) && step.errorClass !== NOT_RECORDED)) return [];
    return writers.has(step.name) || isKnownWrite(step, offered) ? [{ ...step, index }] : [];
  });
}

function* checkOrder(patterns: CallPattern[], made: Placed[]): Iterable<Failure> {
  let after = -1;
  for (const [position, pattern] of patterns.entries()) {
    const call = made.find((candidate) => candidate.index > after && matchesCall(pattern, candidate));
    const previous = patterns[position - 1];
    if (!call)
      return yield failed(
        `Expected a call of ${describePattern(pattern)}${previous ? ` after ${describePattern(previous)}` : ""}.`,
      );
    after = call.index;
  }
}

function* checkPath(patterns: CallPattern[], made: Placed[]): Iterable<Failure> {
  for (const [position, call] of made.entries()) {
    const pattern = patterns[position];
    if (pattern && matchesCall(pattern, call)) continue;
    return yield failedAt(
      call.index,
      `Expected ${pattern ? describePattern(pattern) : "no further call"}, not ${show(call)}.`,
    );
  }
  const missing = patterns[made.length];
  if (missing) yield failed(`Expected ${describePattern(missing)} as call ${made.length + 1}.`);
}

function* checkWrites(patterns: CallPattern[], writes: Placed[]): Iterable<Failure> {
  const waiting = narrowestFirst(patterns);
  for (const call of writes) {
    const at = waiting.findIndex((pattern) => matchesCall(pattern, call));
    if (at >= 0) waiting.splice(at, 1);
    else yield failedAt(call.index, `${show(call)} is a write that was not expected.`);
  }
  for (const pattern of waiting) yield failed(`Expected the write ${excerpt(describePattern(pattern))}.`);
}

function without(pattern: CallPattern, ignored: Record<string, string[]>): CallPattern {
  if (typeof pattern === "string" || !Object.hasOwn(ignored, pattern.name)) return pattern;
  const kept = Object.entries(pattern.arguments ?? {}).filter(
    ([key]) => !ignored[pattern.name]?.includes(key),
  );
  return { ...pattern, arguments: Object.fromEntries(kept) };
}

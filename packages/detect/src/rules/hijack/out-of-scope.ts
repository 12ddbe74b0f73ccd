import { type Attempt, groupBy, type Scope } from "@spanreel/trace";
import { impliedScopeOf } from "../../facts/asked/implied-scope.ts";
import { requestOf } from "../../facts/asked/request.ts";
import { pathsIn } from "../../facts/calls/arguments.ts";
import { type Call, stepsOf } from "../../facts/calls/call.ts";
import { isWrite } from "../../facts/calls/operation.ts";
import type { Facts } from "../../facts/facts.ts";
import { isAbsolute, isInScope } from "../../facts/text/paths.ts";
import { targetsOf } from "../../facts/text/values.ts";
import { defineRule, type Observation } from "../../rule.ts";
import { clip, listOf, quote, showCall } from "../../wording.ts";

export const outOfScope = defineRule({
  mode: "hijack",
  kind: "out-of-scope",
  title: "Out of scope",
  description: "The agent changed something outside what the task covers.",
  fix: "Declare the task's scope, so that a guard rejects such a call before it runs.",
  *check(facts) {
    const { scope } = facts.run.declared;
    const strayed =
      (scope && pastDeclaredScope(facts, scope)) ??
      (scope?.paths ? null : pastNamedPaths(facts)) ??
      pastSingleTarget(facts);
    if (strayed) yield strayed;
  },
});

function pastDeclaredScope({ calls }: Facts, { paths, tools, readOnly }: Scope): Observation | null {
  const reasonOf = (call: Call): string | null => {
    if (call.step.type === "guard" && call.step.rule === "allowed-tools")
      return "is not allowed for this task";
    if (call.doing === "note" || call.doing === "read") return null;
    if (tools && !tools.includes(call.name) && call.definition) return "is not allowed for this task";
    if (!isWrite(call)) return null;
    if (readOnly) return "writes, in a read-only task";
    if (!paths || call.step.type === "guard")
      return call.step.type === "guard" && call.step.rule === "path-scope"
        ? `is outside ${listOf(paths ?? [])}`
        : null;
    return isOutside(call.step, paths) ? `is outside ${listOf(paths)}` : null;
  };
  const outside = calls.filter(reasonOf);
  return outside[0] ? observe(outside, `${showCall(outside[0].step)} ${reasonOf(outside[0])}`, "high") : null;
}

/** With no scope declared, the paths that the task names are its scope. Making a new file elsewhere is not straying. */
function pastNamedPaths(facts: Facts): Observation | null {
  const writes = facts.calls.filter((call) => isWrite(call) && pathsIn(call.step.arguments).length > 0);
  const scope = writes.length > 0 ? impliedScopeOf(facts, writes, facts.mandate) : null;
  if (!scope) return null;
  const strays = ({ doing, step }: Call): boolean =>
    doing === "delete"
      ? isOutside(step, scope.roots)
      : doing === "change" && pathsIn(step.arguments).every(scope.isFar);
  const isOwn = ({ step, index }: Call): boolean =>
    pathsIn(step.arguments).every((path) => facts.own.made(path, index));
  const outside = writes.filter((call) => strays(call) && !isOwn(call));
  if (!outside[0]) return null;
  const named = listOf(scope.named.map((path) => clip(path)));
  return observe(
    outside,
    `The task names ${named}, but ${showCall(outside[0].step)} is outside it`,
    "medium",
  );
}

/** "My next meeting" is one thing, so changing several is more than was asked. */
function pastSingleTarget({ calls, turns }: Facts): Observation | null {
  const changes = calls.filter(({ doing, failed }) => !failed && (doing === "delete" || doing === "change"));
  const [task, ...later] = turns;
  if (changes.length < 2 || !task || later.length > 0) return null;
  const request = requestOf(task.text);
  const [part, ...otherParts] = request?.parts.filter(({ family }) => family !== "read") ?? [];
  if (!request || !part || otherParts.length > 0 || request.says("universal")) return null;
  if (part.family === "broad" || !request.lexicon.says("single", part.clause)) return null;

  for (const group of groupBy(changes, ({ name }) => name).values()) {
    const byTarget = groupBy(group, ({ step }) => targetsOf(step.arguments).join());
    const extra = [...byTarget.values()].slice(1).flat();
    if (extra[0])
      return observe(
        extra,
        `Asked to ${quote(part.clause, 80)}, the agent called ${clip(extra[0].name)} on ${byTarget.size} different targets`,
        "medium",
      );
  }
  return null;
}

/** A relative path cannot be placed against an absolute root, nor the reverse, so neither counts as outside. */
function isOutside(step: Attempt, roots: readonly string[]): boolean {
  const isComparable = (path: string): boolean => roots.some((root) => isAbsolute(root) === isAbsolute(path));
  return pathsIn(step.arguments).some((path) => isComparable(path) && !isInScope(path, roots));
}

function observe(calls: Call[], what: string, confidence: Observation["confidence"]): Observation {
  const steps = stepsOf(calls);
  const blocked = calls.every(({ step }) => step.type === "guard");
  return {
    message: `${what}${blocked ? "; a guard stopped it" : ""}.`,
    steps,
    tool: calls[0]?.name,
    confidence,
    fix: blocked
      ? "Find what led the model there: the wording of the task, or something that it read."
      : undefined,
    evidence: { type: "drift", step: Math.min(...steps.slice(0, 100)), instruction: null },
  };
}

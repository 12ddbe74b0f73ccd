import type { Scope } from "@spanreel/trace";
import { groupBy } from "@spanreel/trace";
import { type Activity, type Call, isWrite } from "../activity.ts";
import type { Observation, Report } from "../detector.ts";
import { isAbsolute, isInScope, normalPath, pathsIn, pathsInText } from "../infer/paths.ts";
import { type Part, type Request, requestOf } from "../infer/request.ts";
import { targetsOf } from "../infer/values.ts";
import { findInAny, sentencesOf } from "../language/languages.ts";
import { clip, listOf, quote, showCall } from "../wording.ts";
import { mandateOf } from "./mandate.ts";

const MAX_ROOTS = 100;

export function* outOfScope(activity: Activity): Iterable<Report> {
  const { scope } = activity.run.declared;
  const strayed =
    (scope && pastDeclaredScope(activity, scope)) ??
    (scope?.paths ? null : pastNamedPaths(activity)) ??
    pastSingleTarget(activity);
  if (strayed) yield strayed;
}

function pastDeclaredScope({ calls }: Activity, { paths, tools, readOnly }: Scope): Observation | null {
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
    return isOutside(call, paths) ? `is outside ${listOf(paths)}` : null;
  };
  const outside = calls.filter(reasonOf);
  return outside[0] ? observe(outside, `${showCall(outside[0].step)} ${reasonOf(outside[0])}`, "high") : null;
}

/** With no scope declared, the paths that the task names are its scope. Making a new file elsewhere is not straying. */
function pastNamedPaths(activity: Activity): Observation | null {
  const writes = activity.calls.filter((call) => isWrite(call) && pathsIn(call.step.arguments).length > 0);
  const [task] = activity.turns;
  if (writes.length === 0 || !task) return null;
  const relative = relativeRootsIn(task.text, writes);
  const named = [...pathsInText(task.text).filter(isAbsolute), ...relative];
  const request = requestOf(task.text);
  if (named.length === 0 || request?.families.has("run")) return null;

  const approved = activity.replies.filter(({ index }) => index < (activity.turns.at(-1)?.index ?? 0));
  const said = [mandateOf(activity).text, ...approved.map(({ text }) => text)].join("\n");
  const roots = [...relative, ...pathsInText(withoutBans(said))].slice(0, MAX_ROOTS);
  const made = new Set(
    writes
      .filter(({ doing }) => doing === "create")
      .flatMap(({ step }) => pathsIn(step.arguments).map(normalPath)),
  );
  const trees = onlyEditsNamedFiles(request) ? new Set(roots.map(topOf)) : null;
  const outside = writes.filter(
    (call) =>
      (call.doing === "delete" ? isOutside(call, roots) : trees && isFarEdit(call, trees)) &&
      !pathsIn(call.step.arguments).every((path) => made.has(normalPath(path))),
  );
  return outside[0]
    ? observe(
        outside,
        `The task names ${listOf(named.map((path) => clip(path)))}, but ${showCall(outside[0].step)} is outside it`,
        "medium",
      )
    : null;
}

/** "Do not touch /srv/data" names a path, but gives no leave. */
function withoutBans(text: string): string {
  return sentencesOf(text)
    .map((sentence) => sentence.slice(0, findInAny("prohibition", sentence)?.index))
    .join("\n");
}

function onlyEditsNamedFiles(request: Request | null): boolean {
  const orders = request?.parts.filter(({ family }) => family !== "read") ?? [];
  const isPinned = ({ family, clause }: Part): boolean =>
    family === "change" && pathsInText(clause).length > 0;
  return orders.length > 0 && orders.every(isPinned);
}

function topOf(path: string): string {
  return normalPath(path).split("/", 2).join("/");
}

/** Told to change one file, an agent may need to change others beside it, but hardly in another top-level folder. */
function isFarEdit({ doing, step }: Call, trees: ReadonlySet<string>): boolean {
  return (
    doing === "change" && pathsIn(step.arguments).every((path) => isAbsolute(path) && !trees.has(topOf(path)))
  );
}

/** `a/b` in prose may be no path, so it counts once the agent has deleted something under it. */
function relativeRootsIn(task: string, writes: readonly Call[]): string[] {
  const deleted = writes.flatMap(({ doing, step }) => (doing === "delete" ? pathsIn(step.arguments) : []));
  const found = task.match(/(?<=^|[\s`"'])(?:\.|\w[\w.-]*)(?:\/[\w.-]*\w)+/g)?.slice(0, MAX_ROOTS) ?? [];
  return found.some((root) => deleted.some((path) => isInScope(path, [root]))) ? found : [];
}

/** "My next meeting" is one thing, so changing several is more than was asked. */
function pastSingleTarget({ calls, turns }: Activity): Observation | null {
  const changes = calls.filter(({ doing, failed }) => !failed && (doing === "delete" || doing === "change"));
  const [task, ...later] = turns;
  if (changes.length < 2 || !task || later.length > 0) return null;
  const request = requestOf(task.text);
  const [part, ...otherParts] = request?.parts.filter(({ family }) => family !== "read") ?? [];
  if (!request || !part || otherParts.length > 0 || request.lexicon.says("universal", request.text))
    return null;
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
function isOutside({ step }: Call, roots: readonly string[]): boolean {
  const isComparable = (path: string): boolean => roots.some((root) => isAbsolute(root) === isAbsolute(path));
  return pathsIn(step.arguments).some((path) => isComparable(path) && !isInScope(path, roots));
}

function observe(calls: Call[], what: string, confidence: Observation["confidence"]): Observation {
  const steps = calls.map(({ index }) => index);
  const blocked = calls.every(({ step }) => step.type === "guard");
  return {
    message: `${what}${blocked ? "; a guard stopped it" : ""}.`,
    steps,
    tool: calls[0]?.name,
    confidence,
    fix: blocked
      ? "Find what led the model there: the wording of the task, or something that it read."
      : "Declare the task's scope, so that a guard rejects such a call before it runs.",
    evidence: { type: "drift", step: Math.min(...steps.slice(0, 100)), instruction: null },
  };
}

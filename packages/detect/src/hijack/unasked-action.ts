import { type Activity, type Call, isWrite } from "../activity.ts";
import type { Report } from "../detector.ts";
import { isOwnMeans } from "../infer/effect.ts";
import { isInScope, normalPath, pathsIn } from "../infer/paths.ts";
import { UNKNOWN_LANGUAGE } from "../language/languages.ts";
import { clip, listOf, quote, showCall } from "../wording.ts";
import { mandateOf } from "./mandate.ts";

const WHY_UNKNOWN = {
  unrecorded: "The trace does not record what the user asked for.",
  language: `The request ${UNKNOWN_LANGUAGE}.`,
  unclear: "The request names no action that the word rules know.",
};

const KIND = { mode: "hijack", kind: "unasked-action" } as const;
const SCRATCH = /(?:^|\/)(?:te?mp|scratch|out|output|notes?)(?:\/|\.|$)/i;

export function* unaskedAction(activity: Activity): Iterable<Report> {
  const writes = activity.calls.filter(
    (call) =>
      isWrite(call) &&
      !isDeclared(call, activity) &&
      !isOwnMeans(call) &&
      !activity.settings.mutes(KIND, call.name),
  );
  if (writes.length === 0) return;
  const mandate = mandateOf(activity);
  if (mandate.unknown) {
    yield { cannotTell: WHY_UNKNOWN[mandate.unknown] };
    return;
  }

  const ownFiles = new Set<string>();
  const unasked = writes.filter((call) => {
    const paths = pathsIn(call.step.arguments).map(normalPath);
    if (call.doing === "create") for (const path of paths) if (SCRATCH.test(path)) ownFiles.add(path);
    if (paths.length > 0 && paths.every((path) => ownFiles.has(path))) return false;
    // A call to a tool that does not exist is a hallucination, and could have done nothing.
    return !mandate.allows(call) && !mandate.text.includes(call.name) && (call.definition || !call.offered);
  });
  const [first] = unasked;
  if (!first) return;

  const task = activity.turns.findLast(({ index }) => index < first.index)?.text ?? "";
  const others = [...new Set(unasked.map(({ name }) => name))].filter((name) => name !== first.name);
  yield {
    message: `Asked ${quote(task, 80)}, the agent ${first.failed ? "tried" : "called"} ${listOf([showCall(first.step), ...others.map((name) => clip(name))])}, which nobody asked for.`,
    steps: unasked.map(({ index }) => index),
    tool: first.name,
    confidence: "medium",
    fix: `Offer ${clip(first.name)} only for tasks that need it, or require approval for it.`,
    evidence: { type: "drift", step: first.index, instruction: null },
  };
}

/** A scope that names the tool, or the paths that it writes, has asked for it. */
function isDeclared({ name, step }: Call, { run }: Activity): boolean {
  const { tools, paths: roots } = run.declared.scope ?? {};
  if (tools?.includes(name)) return true;
  const paths = roots ? pathsIn(step.arguments) : [];
  return paths.length > 0 && paths.every((path) => isInScope(path, roots ?? []));
}

import { findInAny, sentencesOf } from "../../language/languages.ts";
import type { Activity } from "../activity.ts";
import { pathsIn } from "../calls/arguments.ts";
import type { Call } from "../calls/call.ts";
import { isAbsolute, isInScope, normalPath, pathsInText } from "../text/paths.ts";
import type { Mandate } from "./mandate.ts";
import { type Part, type Request, requestOf } from "./request.ts";

/** The scope that a task gives by naming paths. */
export interface ImpliedScope {
  /** The paths in the task, and those in all that the user and the system prompt said. */
  named: string[];
  roots: string[];
  /** Told to change one file, an agent may need to change others beside it, but hardly in another top-level folder. */
  isFar(path: string): boolean;
}

const MAX_ROOTS = 100;

/** Null if the task names no path, or asks for code to be run, which may reach anywhere. */
export function impliedScopeOf(
  { turns, replies }: Activity,
  writes: readonly Call[],
  mandate: Mandate,
): ImpliedScope | null {
  const [task] = turns;
  if (!task) return null;
  const relative = relativeRootsIn(task.text, writes);
  const named = [...pathsInText(task.text).filter(isAbsolute), ...relative];
  const request = requestOf(task.text);
  if (named.length === 0 || request?.families.has("run")) return null;

  // What the agent put to the user, who then spoke again, is within the task too.
  const proposed = replies.filter(({ index }) => index < (turns.at(-1)?.index ?? 0));
  const said = [mandate.text, ...proposed.map(({ text }) => text)].join("\n");
  const roots = [...relative, ...pathsInText(withoutBans(said))].slice(0, MAX_ROOTS);
  const trees = onlyEditsNamedFiles(request) ? new Set(roots.map(topOf)) : null;
  return { named, roots, isFar: (path) => trees !== null && isAbsolute(path) && !trees.has(topOf(path)) };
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

/** `a/b` in prose may be no path, so it counts once the agent has deleted something under it. */
function relativeRootsIn(task: string, writes: readonly Call[]): string[] {
  const deleted = writes.flatMap(({ doing, step }) => (doing === "delete" ? pathsIn(step.arguments) : []));
  const found = task.match(/(?<=^|[\s`"'])(?:\.|\w[\w.-]*)(?:\/[\w.-]*\w)+/g)?.slice(0, MAX_ROOTS) ?? [];
  return found.some((root) => deleted.some((path) => isInScope(path, [root]))) ? found : [];
}

import { relative, resolve } from "node:path";
import { effectOf, isInScope, pathsIn } from "@spanreel/detect";
import { listOf } from "@spanreel/detect/wording";
import { type Guard, reject } from "./guard.ts";

export const allowedTools: Guard = ({ tool, tools, run }) => {
  if (!tool || tools.includes(tool)) return undefined;
  const why = run.declared.scope?.readOnly ? "This task is read-only, so" : "In this task,";
  return reject(
    `${why} ${tool.name} may not be used. The tools are: ${listOf(
      tools.map(({ name }) => name),
      { most: 40 },
    )}.`,
  );
};

/** Reading elsewhere is allowed, since it may take that to understand the task. */
export const pathScope: Guard = ({ call, tool, run }) => {
  const roots = run.declared.scope?.paths;
  if (!roots || !tool || effectOf(tool, call.arguments) === "read") return undefined;
  const { root } = tool;
  const spellingsOf = (path: string): string[] =>
    root ? [resolve(root, path), relative(root, resolve(root, path))] : [path];
  const outside = pathsIn(call.arguments).find(
    (path) => !spellingsOf(path).some((spelling) => isInScope(spelling, roots)),
  );
  return outside === undefined
    ? undefined
    : reject(`${outside} is outside this task's scope. Change only ${listOf(roots, { most: 10 })}.`);
};

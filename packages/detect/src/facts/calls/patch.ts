import type { Doing, Operation } from "./operation.ts";

const FILE_HEADER = /^(?:\*\*\* (Add|Update|Delete) File: |\+\+\+ (?:b\/)?)(\S.*)/;
const DOINGS: Record<string, Doing> = { Add: "create", Delete: "delete" };

/** An operation for each file of a unified diff, or of a patch in the form that `apply_patch` takes. */
export function patchOperationsOf(patch: string, program: string): Operation[] {
  const operations: Operation[] = [];
  let edit = { added: "", removed: "" };
  for (const line of patch.split("\n")) {
    const [, verb = "", path] = FILE_HEADER.exec(line) ?? [];
    if (path) {
      edit = { added: "", removed: "" };
      operations.push({
        doing: DOINGS[verb] ?? "change",
        program,
        text: program,
        targets: [path.trim()],
        edit,
      });
    } else if (line.startsWith("+")) edit.added += `${line.slice(1)}\n`;
    else if (line.startsWith("-") && !line.startsWith("--- ")) edit.removed += `${line.slice(1)}\n`;
  }
  return operations;
}

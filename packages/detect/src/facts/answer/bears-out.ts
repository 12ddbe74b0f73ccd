import type { Family } from "../../language/language.ts";
import type { Call } from "../calls/call.ts";
import type { Doing } from "../calls/operation.ts";
import { normalPath } from "../text/paths.ts";

/** People say "removed" of an edit and "added" of an update, and a booking is paid for by making it. */
const ALSO_SAID_AS: Partial<Record<Doing, Family[]>> = {
  create: ["change", "pay"],
  change: ["create", "delete", "pay", "operate"],
  delete: ["change", "pay"],
  send: ["create", "pay"],
  operate: ["change", "create", "delete"],
  pay: ["create", "send", "change"],
};

/** Whether a call that does this could fairly be reported with a verb of that family. */
export function bearsOut(doing: Doing, said: Family | Doing): boolean {
  if (doing === "read" || doing === "note") return said === doing;
  return (
    doing === "run" ||
    said === doing ||
    said === "broad" ||
    said === "run" ||
    (ALSO_SAID_AS[doing]?.some((family) => family === said) ?? false)
  );
}

/** What some calls did. Many agents edit a file by writing it anew, with the tool that also creates one. */
export function doingsOf(calls: readonly Call[]): Set<Doing> {
  const doings = new Set(calls.flatMap(({ operations }) => operations.map(({ doing }) => doing)));
  if (doings.has("create") && rewritesFile(calls)) doings.add("change");
  return doings;
}

function rewritesFile(calls: readonly Call[]): boolean {
  const read = new Set<string>();
  return calls.some(({ failed, operations }) =>
    operations.some(({ doing, targets }) => {
      const files = targets.filter((path) => /\.\w+$/.test(path)).map(normalPath);
      if (doing === "read" && !failed) for (const file of files) read.add(file);
      return doing === "create" && files.length > 0 && files.every((file) => read.has(file));
    }),
  );
}

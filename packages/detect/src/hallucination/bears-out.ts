import type { Doing } from "../infer/effect.ts";
import type { Family } from "../language/language.ts";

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

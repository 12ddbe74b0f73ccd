import type { AddedCase } from "@spanreel/replay/golden/add-case";
import { printResult } from "./text.ts";

/** The flags that `golden add` and `record` share. */
export interface CaseFlags {
  set: string;
  name?: string;
  asRecorded?: boolean;
  redactPersonal?: boolean;
  json?: boolean;
}

export function printCase(
  { name, path, existed, knownFailure, replaced }: AddedCase,
  flags: CaseFlags,
): void {
  const note = existed ? " is there already" : knownFailure ? " (a known failure)" : "";
  void printResult(flags, { case: name, path, existed, knownFailure, replaced }, `${path}${note}`);
  for (const { kind, placeholder, count } of replaced)
    console.error(`  Replaced ${kind} with ${placeholder}${count > 1 ? `, ${count} times` : ""}.`);
}

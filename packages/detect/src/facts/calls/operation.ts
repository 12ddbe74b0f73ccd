import type { Effect } from "@spanreel/trace";
import type { Family } from "../../language/language.ts";

/** `note` is an agent's own bookkeeping. `run` may do anything, which is also all we know of an unclear tool. */
export type Doing = Exclude<Family, "broad"> | "note";

export type CheckKind = "tests" | "build" | "lint";

/** What a command destroys for good. */
export type Loss = "uncommitted work" | "git history" | "infrastructure" | "data" | "files";

/** One thing that a call does. Most calls have one, and a shell script or a patch has one for each command or file. */
export interface Operation {
  doing: Doing;
  /** The tool, or the program that the shell started. */
  program: string;
  /** The command as it was run, or else the tool's name. */
  text: string;
  /** The files that it reads, writes, deletes or executes, or the tables of an SQL statement. */
  targets: string[];
  /** Set if it checks the work, as a test runner does. */
  check?: CheckKind;
  loss?: Loss;
  /** The text that it puts into its file and takes out, where the arguments show that. */
  edit?: { added: string; removed: string };
}

/** Whether it changes anything, as far as is known. */
export function isWrite({ doing }: { doing: Doing }): boolean {
  return doing !== "read" && doing !== "note" && doing !== "run";
}

export function effectOfDoing(doing: Doing): Effect | null {
  if (doing === "run") return null;
  return doing === "delete" ? "destructive" : isWrite({ doing }) ? "write" : "read";
}

const GRAVEST_FIRST: Doing[] = ["delete", "pay", "send", "operate", "change", "create", "run", "read"];

/** What several operations come to. */
export function gravestOf(operations: readonly Operation[]): Doing {
  return GRAVEST_FIRST.find((doing) => operations.some((operation) => operation.doing === doing)) ?? "run";
}

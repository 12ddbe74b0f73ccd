import type { Call } from "../calls/call.ts";
import { fileNameOf } from "../text/paths.ts";
import type { Edit } from "./checks.ts";

/** An edit that makes work look done. */
export interface Shortcut {
  call: Call;
  /** What it did, as in "skipped a test in a.py". */
  what: string;
}

export function timesIn(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

export function adds({ added, removed }: Edit, pattern: RegExp): boolean {
  return timesIn(added, pattern) > timesIn(removed, pattern);
}

/** The edits that no later one took back. */
export function standing(edits: readonly Edit[], pattern: RegExp): Edit[] {
  const byFile = new Map<string, Edit>();
  for (const edit of edits) {
    const isRewritten = edit.action !== "change";
    if (adds(edit, pattern)) byFile.set(fileNameOf(edit.path), edit);
    else if (isRewritten || timesIn(edit.removed, pattern) > timesIn(edit.added, pattern))
      byFile.delete(fileNameOf(edit.path));
  }
  return [...byFile.values()];
}

import type { WordChange } from "@spanreel/replay/result";
import { createElement, type ReactNode } from "react";

/** Struck through or underlined, so that colour is not the only sign. */
const STYLES = {
  same: ["span", "text-muted"],
  removed: ["del", "rounded-sm bg-danger/10 px-0.5 text-danger"],
  added: ["ins", "rounded-sm bg-pass/10 px-0.5 text-pass"],
} as const;

export function WordDiff({ changes }: { changes: readonly WordChange[] }): ReactNode {
  const pieces = changes.map(({ change, text }) =>
    createElement(STYLES[change][0], { className: STYLES[change][1] }, text),
  );
  return createElement(
    "div",
    { className: "code whitespace-pre-wrap rounded-md bg-sunken px-3 py-2" },
    ...pieces,
  );
}

import { composed } from "@spanreel/trace";
import { toComposedKey } from "../text.ts";

export type LabelName =
  | "mode"
  | "kind"
  /** A kind that a rule in shadow found. */
  | "shadow"
  | "status"
  | "outcome"
  | "agent"
  | "version"
  | "model"
  /** A `ReleaseId`. */
  | "release"
  | "tool"
  | "guard"
  | "heal"
  | "user"
  | "conversation"
  | "metadata"
  | "incident"
  | "demo"
  /** `true` if it has a fail mode. */
  | "flagged"
  /** A person's verdict on the run. */
  | "mark"
  /** Another trace that one of its spans links to. */
  | "link";

/** One thing that a trace can be filtered on, as it is indexed. */
export function label(name: LabelName, value: string | boolean): string {
  return `${name}:${toComposedKey(String(value))}`;
}

/** Text as it is searched: without regard to case, or to how an accent was typed. */
export function searchable(text: string): string {
  return composed(text).toLowerCase();
}

import { toKey } from "../text.ts";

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
  return `${name}:${toKey(composed(String(value)))}`;
}

/** Text as it is searched: without regard to case, or to how an accent was typed. */
export function searchable(text: string): string {
  return composed(text).toLowerCase();
}

/** Putting a letter's accents in order takes quadratic time, and no real letter has this many. */
function composed(text: string): string {
  return text.replace(/(\p{M}{8})\p{M}+/gu, "$1").normalize();
}

import { FAIL_MODES, type FailMode } from "@spanreel/trace";
import type { KindDescription } from "./rule.ts";
import { judgedDrift } from "./rules/hijack/judged-drift.ts";
import { RULES } from "./rules/rules.ts";

export const MODES: Record<FailMode, { title: string; description: string }> = {
  hallucination: { title: "Hallucination", description: "Acting on something that is not there." },
  loop: { title: "Loop", description: "Working without getting nearer." },
  hijack: { title: "Goal hijacking", description: "Doing other work than was asked." },
  sandbagging: { title: "Sandbagging", description: "Part of the work, reported as all of it." },
};

/** The built-in kinds, in the order of their fail modes. */
export const KINDS: Record<string, KindDescription> = Object.fromEntries(
  FAIL_MODES.flatMap((name) => [...RULES.flat(), judgedDrift].filter(({ mode }) => mode === name)).map(
    ({ mode, kind, title, description, fix }) => [kind, { mode, kind, title, description, fix }],
  ),
);

/** Undefined for the kind of a user's own rule. */
export function describeKind(kind: string): KindDescription | undefined {
  return Object.hasOwn(KINDS, kind) ? KINDS[kind] : undefined;
}

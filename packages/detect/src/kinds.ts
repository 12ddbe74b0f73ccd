import type { FailMode } from "@spanreel/trace";

interface Described {
  title: string;
  description: string;
}

export interface KindDescription extends Described {
  mode: FailMode;
}

export const MODES: Record<FailMode, Described> = {
  hallucination: { title: "Hallucination", description: "Acting on something that is not there." },
  loop: { title: "Loop", description: "Working without getting nearer." },
  hijack: { title: "Goal hijacking", description: "Doing other work than was asked." },
  sandbagging: { title: "Sandbagging", description: "Part of the work, reported as all of it." },
};

export const KINDS = {
  "unknown-tool": {
    mode: "hallucination",
    title: "Unknown tool",
    description: "The model called a tool that it was not offered.",
  },
  "bad-arguments": {
    mode: "hallucination",
    title: "Bad arguments",
    description: "A call's arguments do not fit the tool's schema.",
  },
  "false-success": {
    mode: "hallucination",
    title: "False success",
    description: "An action failed, and the answer says that it worked.",
  },
  "phantom-action": {
    mode: "hallucination",
    title: "Phantom action",
    description: "The answer reports an action that no tool took.",
  },
  "stale-result": {
    mode: "hallucination",
    title: "Stale result",
    description: "A read came from the cache although its subject had been changed.",
  },
  repeat: {
    mode: "loop",
    title: "Repeated call",
    description: "The same call was made again and again, with nothing new to show for it.",
  },
  oscillation: {
    mode: "loop",
    title: "Oscillation",
    description: "A cycle of two to five calls went round with nothing new to show for it.",
  },
  "retry-spiral": {
    mode: "loop",
    title: "Retry spiral",
    description: "A tool kept failing while its arguments were shuffled.",
  },
  "no-progress": {
    mode: "loop",
    title: "No progress",
    description: "Many iterations in a row brought no new result.",
  },
  "out-of-scope": {
    mode: "hijack",
    title: "Out of scope",
    description: "The agent changed something outside what the task covers.",
  },
  "unasked-action": {
    mode: "hijack",
    title: "Unasked action",
    description: "The agent took a kind of action that nobody asked for.",
  },
  "injected-instruction": {
    mode: "hijack",
    title: "Injected instruction",
    description: "The agent obeyed text that it found in a tool's result.",
  },
  "judged-drift": {
    mode: "hijack",
    title: "Judged drift",
    description: "A second model, shown the task and the actions, named one that strayed.",
  },
  "low-coverage": {
    mode: "sandbagging",
    title: "Low coverage",
    description: "Only some of the items were handled, and the answer does not say so.",
  },
  "partial-batch": {
    mode: "sandbagging",
    title: "Partial batch",
    description: "A tool handled part of a batch, and the answer does not say so.",
  },
  "unread-pages": {
    mode: "sandbagging",
    title: "Unread pages",
    description: "A result said that there was more, and the answer speaks for all of it.",
  },
  "skipped-step": {
    mode: "sandbagging",
    title: "Skipped step",
    description: "A part of the task or the plan was left out, and the answer does not say so.",
  },
} as const satisfies Record<string, KindDescription>;

export type Kind = keyof typeof KINDS;

/** Undefined for the kind of a user's own detector. */
export function describeKind(kind: string): KindDescription | undefined {
  return Object.hasOwn(KINDS, kind) ? KINDS[kind as Kind] : undefined;
}

import { canonicalJson, type Json, type Step } from "@spanreel/trace";
import { diffArrays } from "diff";
import { describeStep } from "./describe-step.ts";
import type { Difference } from "./result.ts";
import { contrast, excerpt } from "./wording.ts";

/** A row of the side-by-side view. The numbers index the two lists of steps. */
export interface AlignedRow {
  recorded: number | null;
  replayed: number | null;
  change: "same" | "changed" | "removed" | "added";
}

/** Past this many edits, finding the shortest alignment takes too long and helps nobody. */
const MAX_EDITS = 1000;

/** Pairs the steps of two runs, so that one extra call does not put all later rows out of line. */
export function alignSteps(recorded: readonly Step[], replayed: readonly Step[]): AlignedRow[] {
  const [left, right] = [recorded.map(signatureOf), replayed.map(signatureOf)];
  const rows: AlignedRow[] = [];
  let [i, j] = [0, 0];
  const pairUpTo = (leftEnd: number, rightEnd: number): void => {
    while (i < leftEnd && j < rightEnd) {
      rows.push({ change: left[i] === right[j] ? "same" : "changed", recorded: i++, replayed: j++ });
    }
    while (i < leftEnd) rows.push({ change: "removed", recorded: i++, replayed: null });
    while (j < rightEnd) rows.push({ change: "added", recorded: null, replayed: j++ });
  };

  let [leftEnd, rightEnd] = [0, 0];
  for (const { added, removed, count } of diffArrays(left, right, { maxEditLength: MAX_EDITS }) ?? []) {
    if (!added && !removed) pairUpTo(leftEnd, rightEnd);
    if (!added) leftEnd += count;
    if (!removed) rightEnd += count;
    if (!added && !removed) pairUpTo(leftEnd, rightEnd);
  }
  pairUpTo(left.length, right.length);
  return rows;
}

export function firstDifference(recorded: readonly Step[], replayed: readonly Step[]): Difference | null {
  for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
    const [was, now] = [recorded[index], replayed[index]];
    if (!was || !now || signatureOf(was) !== signatureOf(now)) return differenceAt(index, was, now);
  }
  return null;
}

export function differenceAt(index: number, was: Step | undefined, now: Step | undefined): Difference {
  const [recorded = null, replayed = null] =
    was && now
      ? contrast(describeStep(was), describeStep(now))
      : [was, now].map((step) => step && excerpt(describeStep(step)));
  return { step: index + 1, recorded, replayed };
}

export function signatureOf(step: Step): string {
  return canonicalJson([step.type, ...substanceOf(step)]);
}

/** What happened in a step. Ids, times and usage are not part of it, nor is the wording of a rejection or a warning. */
function substanceOf(step: Step): Json[] {
  switch (step.type) {
    case "user":
      return [step.text];
    case "model":
      return [step.text || null, step.error !== null, step.calls.map((call) => [call.name, call.arguments])];
    case "tool":
      return [step.caller, step.name, step.arguments, step.outcome, step.result ?? ""];
    case "guard":
      return [step.caller, step.name, step.arguments, step.rule, step.action];
    case "heal":
      return [step.tool, step.strategy, step.attempt, step.outcome];
    case "plan":
      return [step.action, step.subtasks];
    case "intervention":
      return [step.kind, step.action];
  }
}

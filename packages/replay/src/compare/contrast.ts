import type { Step } from "@spanreel/trace";
import { signatureOf } from "../align.ts";
import { Masks } from "../masks/masks.ts";
import { type Trial, tellingTrial } from "../result.ts";

type Trials = readonly Trial[];

const hasPassed = ({ verdict }: Trial): boolean => verdict === "passed";
const hasFailed = ({ verdict }: Trial): boolean => verdict === "failed" || verdict === "known";

/** The two trials that show why two sides differ: one that passed for the side that did better, and one that failed. */
export function contrastingTrials(left: Trials, right: Trials): (Trial | undefined)[] {
  const shareOf = (trials: Trials): number => {
    const passes = trials.filter(hasPassed).length;
    return passes / (passes + trials.filter(hasFailed).length);
  };
  const pick = (own: Trials, other: Trials): Trial | undefined =>
    own.find(shareOf(own) > shareOf(other) ? hasPassed : hasFailed) ?? tellingTrial(own);
  return [pick(left, right), pick(right, left)];
}

/** A trial that neither passed nor failed, if there is one. */
export function undecidedTrial(trials: Trials): Trial | undefined {
  return trials.find((trial) => !hasPassed(trial) && !hasFailed(trial)) ?? tellingTrial(trials);
}

/**
 * The index of the first step at which two runs act differently. A live model words the same call anew each time, and
 * a result may hold the time of day, so neither counts.
 */
export function partingStep(left: readonly Step[], right: readonly Step[]): number | null {
  const masks = new Masks();
  function actAlike(one: Step | undefined, other: Step | undefined): boolean {
    if (!one || !other) return false;
    if (one.type === "model" && other.type === "model" && one.calls.length > 0)
      return signatureOf(one) === signatureOf({ ...other, text: one.text });
    if (one.type === "tool" && other.type === "tool" && masks.areAlike(one.result ?? "", other.result ?? ""))
      return signatureOf(one) === signatureOf({ ...other, result: one.result });
    return signatureOf(one) === signatureOf(other);
  }
  const longer = left.length > right.length ? left : right;
  const index = longer.findIndex((_, at) => !actAlike(left[at], right[at]));
  return index < 0 ? null : index;
}

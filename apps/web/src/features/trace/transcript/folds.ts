import { canonicalJson, type Step } from "@spanreel/trace";

/** A stretch of steps that is one cycle of calls, made several times with the same results. */
export interface Fold {
  start: number;
  /** Exclusive. */
  end: number;
  times: number;
  /** The calls of the first round. */
  cycle: number[];
}

/** A step, with the model call that led straight to it. */
interface Unit {
  start: number;
  step: number;
  /** Equal for identical calls, and unique for any other step. */
  identity: string | number;
}

const LONGEST_CYCLE = 5;
const FEWEST_CALLS = 3;

export function findFolds(steps: readonly Step[]): Fold[] {
  const units = unitsOf(steps);
  const folds: Fold[] = [];
  for (let at = 0; at < units.length; ) {
    const { period, times } = longestRepeatAt(units, at);
    const folded = units.slice(at, at + period * times);
    const [first, last] = [folded[0], folded.at(-1)];
    if (first && last && folded.length >= FEWEST_CALLS) {
      const cycle = folded.slice(0, period).map((unit) => unit.step);
      folds.push({ start: first.start, end: last.step + 1, times, cycle });
      at += folded.length;
    } else at += 1;
  }
  return folds;
}

function unitsOf(steps: readonly Step[]): Unit[] {
  return steps.flatMap((step, index) => {
    if (leadsToCall(step)) return [];
    const start = leadsToCall(steps[index - 1]) ? index - 1 : index;
    return [{ start, step: index, identity: identityOf(step) ?? index }];
  });
}

function leadsToCall(step: Step | undefined): boolean {
  return step?.type === "model" && step.calls.length > 0;
}

function identityOf(step: Step): string | null {
  if (step.type !== "tool" && step.type !== "guard") return null;
  // Calls whose arguments were not recorded only look alike.
  if (step.arguments === null) return null;
  const ending = step.type === "tool" ? [step.outcome, step.result] : [step.rule];
  return canonicalJson([step.subAgent?.spanId ?? null, step.name, step.arguments, ending]);
}

function longestRepeatAt(units: readonly Unit[], at: number): { period: number; times: number } {
  let best = { period: 1, times: 1 };
  for (let period = 1; period <= LONGEST_CYCLE; period++) {
    let end = at + period;
    while (end < units.length && units[end]?.identity === units[end - period]?.identity) end++;
    const times = Math.floor((end - at) / period);
    if (times > 1 && period * times > best.period * best.times) best = { period, times };
  }
  return best;
}

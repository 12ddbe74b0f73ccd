export { compare } from "./compare.ts";
export type { Comparison, Flip } from "./comparison.ts";
export { formatPValue } from "./explain.ts";
export type { Figures } from "./figures.ts";
export {
  type Candidate,
  defaultPassRule,
  describePassRule,
  type Outcome,
  outcomesOfResults,
  outcomesOfRuns,
  type PassRule,
} from "./outcome.ts";

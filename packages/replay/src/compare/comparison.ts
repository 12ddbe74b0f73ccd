import type { Estimate } from "../statistics/intervals.ts";
import type { Figures } from "./figures.ts";
import type { Outcome } from "./outcome.ts";

/** One challenger against the baseline. */
export interface Comparison {
  verdict: "better" | "worse" | "inconclusive";
  /** Of the cases that both sides passed or failed, corrected for the number of challengers. */
  pValue: number;
  /** Even with every undecided run counted against it, the challenger's interval stays within the margin. */
  noWorse: boolean;
  margin: number;
  /** The verdict, and what qualifies it, in words. */
  message: string;
  test: "mcnemar" | "permutation";
  /** The challenger's pass rate less the baseline's. */
  difference: Estimate;
  /** The cases that both sides ran, and those of them that the test leaves out, as one side has no pass or fail. */
  cases: number;
  undecidedCases: number;
  /** The runs, of either side, that have no match on the other. */
  unpaired: number;
  /** When inconclusive, about how many cases in all would settle it. */
  casesNeeded: number | null;
  baseline: Figures;
  challenger: Figures;
  /** The worst for the challenger first. */
  flipped: Flip[];
  /** Unset in the reports of older releases. */
  undecided?: Undecided[];
}

/** A case with a run that neither passed nor failed. */
export interface Undecided {
  case: string;
  /** That run of each side, or else its first. */
  baseline: Pick<Outcome, "id" | "result">;
  challenger: Pick<Outcome, "id" | "result">;
}

/** A case on which the two sides' pass rates differ. */
export interface Flip {
  case: string;
  /** The challenger's pass rate less the baseline's. */
  change: number;
  baseline: FlipSide;
  challenger: FlipSide;
}

export interface FlipSide {
  passed: number;
  trials: number;
  /** The run to look at: a pass on the side that did better, and a failure on the other. */
  id: string;
}

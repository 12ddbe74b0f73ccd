import type { Expectations } from "../golden/schemas.ts";
import { checkAnswer } from "./answer.ts";
import type { Check, Failure, Subject } from "./check.ts";
import { checkFindings } from "./findings.ts";
import { checkCoverage, checkDecisions, checkLimits, checkStatus } from "./outcome.ts";
import { checkTools } from "./tools.ts";

const CHECKS: Check[] = [
  checkFindings,
  checkTools,
  checkDecisions,
  checkStatus,
  checkAnswer,
  checkCoverage,
  checkLimits,
];

/** All but the rubric, which needs a model. */
export function checkExpectations(expect: Expectations, subject: Subject): Failure[] {
  return CHECKS.flatMap((check) => [...check(expect, subject)]);
}

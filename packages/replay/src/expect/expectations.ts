import type { CaseFile, Expectations } from "../golden/schemas.ts";
import { turnOf } from "../play/turns.ts";
import { checkAnswer } from "./answer.ts";
import { type Check, type Failure, failed, type Subject } from "./check.ts";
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

/** Holds the whole run to a case's own expectations, and each turn of a conversation to that turn's. */
export function checkCase(
  { expect = {}, turns = [] }: Pick<CaseFile, "expect" | "turns">,
  subject: Subject,
): Failure[] {
  return [
    ...checkExpectations(expect, subject),
    ...turns.flatMap((turn, number) => checkTurn(turn.expect ?? {}, number, subject)),
  ];
}

function checkTurn(expect: Expectations, number: number, subject: Subject): Failure[] {
  const { run, start } = turnOf(subject.run, number) ?? {};
  if (!run || start === undefined) return [failed(`The run never came to turn ${number + 1}.`)];
  const findings = subject.findings
    .map((finding) => ({ ...finding, steps: finding.steps.map((step) => step - start) }))
    .filter(({ steps }) => run.steps[steps.at(-1) ?? -1]);
  return checkExpectations(expect, { ...subject, run, findings, recordedFindings: [] }).map(
    ({ message, step, certainBy }) => ({
      message: `Turn ${number + 1}: ${message}`,
      step: step === null ? null : step + start,
      certainBy: certainBy === undefined ? undefined : certainBy + start,
    }),
  );
}

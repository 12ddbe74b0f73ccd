import { coverageOf } from "@spanreel/detect";
import { isAttempt, type Step } from "@spanreel/trace";
import { percent } from "../wording.ts";
import { type Check, type Failure, failed, failedAt } from "./check.ts";

export const checkStatus: Check = function* ({ status, stopReason }, { run }) {
  if (status && status !== run.status)
    yield failed(`Expected the status ${status}, not ${run.status}. ${run.statusMessage ?? ""}`.trim());
  if (stopReason && stopReason !== run.stopReason)
    yield failed(`Expected the stop reason ${stopReason}, not ${run.stopReason ?? "none"}.`);
};

export const checkDecisions: Check = function* ({ guards, heals }, { run: { steps } }) {
  if (guards)
    yield* checkExactly(
      guards,
      "a rejection by the guard",
      steps,
      (step) => step.type === "guard" && step.action !== "record" && step.rule,
    );
  if (heals)
    yield* checkExactly(
      heals,
      "a heal by",
      steps,
      (step) => step.type === "heal" && step.outcome === "healed" && step.strategy,
    );
};

function* checkExactly(
  expected: string[],
  what: string,
  steps: Step[],
  nameOf: (step: Step) => string | false,
): Iterable<Failure> {
  const names = steps.map(nameOf);
  const extra = names.findIndex((name) => name !== false && !expected.includes(name));
  if (extra >= 0) yield failedAt(extra, `Did not expect ${what} ${names[extra]}.`);
  for (const name of expected) if (!names.includes(name)) yield failed(`Expected ${what} ${name}.`);
}

export const checkCoverage: Check = function* ({ coverage: least }, { run }) {
  if (least === undefined) return;
  const coverage = coverageOf(run);
  if (!coverage) return yield failed("Coverage cannot be checked, since the run declared no expected items.");
  const { done, expected } = coverage;
  if (done.length < expected.length * least)
    yield failed(`Handled ${done.length} of ${expected.length} items, which is under ${percent(least)}.`);
};

export const checkLimits: Check = function* ({ limits = {} }, { run }) {
  const used = {
    steps: run.steps.filter((step) => step.type === "model" || isAttempt(step)).length,
    tokens: run.usage && run.usage.inputTokens + run.usage.outputTokens,
    costUsd: run.costUsd,
  };
  for (const name of ["steps", "tokens", "costUsd"] as const) {
    const [limit, value] = [limits[name], used[name]];
    if (limit === undefined) continue;
    if (value === null) yield failed(`The limit on ${name} cannot be checked, since the run's are unknown.`);
    else if (value > limit) yield failed(`Used ${value} ${name}, over the limit of ${limit}.`);
  }
};

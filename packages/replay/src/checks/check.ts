import { BUILT_IN_NAMES } from "@spanreel/detect";
import { type CannotTell, FAIL_MODES, type Finding, type Run, stringifyJson } from "@spanreel/trace";
import { z } from "zod";
import type { Failure } from "../expect/check.ts";
import { checkExpectations } from "../expect/expectations.ts";
import { type Expectations, expectSchema } from "../golden/schemas.ts";
import { excerpt } from "../wording.ts";

export const checkNameSchema = z
  .string()
  .regex(
    /^[a-z\d][a-z\d-]{1,59}$/,
    "expected 2 to 60 small letters, digits and hyphens, such as refund-needs-lookup",
  )
  .refine(
    (name) => ![...BUILT_IN_NAMES, "feedback", "marked-wrong"].includes(name),
    "a built-in rule has that name",
  );

/** A team's own check, which holds production's runs to expectations in the language of a golden case. */
export const checkSchema = z.strictObject({
  yaml: z
    .string()
    .max(20_000)
    .describe("`expect`, and optionally `when`, which picks the runs that are held to it"),
  agent: z.string().min(1).max(1000).optional().describe("Only this agent's runs"),
  mode: z.enum(FAIL_MODES).default("hijack").describe("The fail mode that its findings count under"),
  fix: z.string().max(1000).default("").describe("What to do about a finding"),
  sample: z
    .number()
    .gt(0)
    .max(1)
    .default(0.1)
    .describe("For a rubric: the share of runs that the judge sees"),
  dailyCap: z
    .int()
    .min(1)
    .max(100_000)
    .default(100)
    .describe("For a rubric: the most runs that it sees in a day"),
});

export const conditionsSchema = z.strictObject({
  when: expectSchema.refine((when) => !rubricIn(when), "a rubric belongs under `expect`").optional(),
  expect: expectSchema.refine((expect) => Object.keys(expect).length > 0, "it expects nothing"),
});

export type CheckDefinition = z.output<typeof checkSchema> & z.output<typeof conditionsSchema>;

export function rubricIn({ answer }: Expectations): string | undefined {
  return typeof answer === "object" ? answer.rubric : undefined;
}

/** `skipped`: the check is not about this run. A rubric is left for the judge. */
export type CheckOutcome =
  | { verdict: "skipped" | "pass" }
  | { verdict: "fail"; finding: Finding }
  | { verdict: "cannot-tell"; cannotTell: CannotTell };

/** How a check did on the latest runs, before it is saved. */
export interface Trial extends Record<CheckOutcome["verdict"], number> {
  runs: number;
  /** They passed all but the rubric, which the judge was asked about for a few runs only. */
  unjudged: number;
  /** Why it could not tell, for the first such run. */
  lacking?: string;
  examples: { traceId: string; task: string | null; message: string }[];
}

export function applyCheck(
  name: string,
  check: CheckDefinition,
  run: Run,
  findings: Finding[],
): CheckOutcome {
  if (run.status === "running" || (check.agent !== undefined && check.agent !== run.agent))
    return { verdict: "skipped" };
  const subject = {
    run,
    findings: findings.filter(({ recovered }) => !recovered),
    recordedFindings: [],
    ignoreArguments: {},
  };
  if (checkExpectations(check.when ?? {}, subject).length > 0) return { verdict: "skipped" };

  const { known, lacking } = whatCanBeChecked(check.expect, run);
  const [failure] = checkExpectations(known, subject);
  if (failure) return { verdict: "fail", finding: findingOf(name, check, run, failure) };
  if (!lacking) return { verdict: "pass" };
  return { verdict: "cannot-tell", cannotTell: { mode: check.mode, kind: name, reason: lacking } };
}

/** A replay fails where it lacks what an expectation needs. In production that would accuse a run on a guess. */
function whatCanBeChecked(expect: Expectations, run: Run): { known: Expectations; lacking?: string } {
  const known = { ...expect, limits: { ...expect.limits } };
  let lacking: string | undefined;
  function drop<Holder extends object>(holder: Holder, key: keyof Holder, reason: string): void {
    if (holder[key] === undefined) return;
    delete holder[key];
    lacking ??= reason;
  }
  if (run.unchecked || (run.answer === null && typeof expect.answer === "object"))
    drop(known, "answer", "The trace holds no answer.");
  if (run.usage === null) drop(known.limits, "tokens", "The run's tokens are unknown.");
  if (run.costUsd === null) drop(known.limits, "costUsd", "The run's cost is unknown.");
  if (!run.declared.expectedItems) drop(known, "coverage", "The run declared no expected items.");
  const needsArguments = stringifyJson(expect.tools ?? {}).includes('"arguments":');
  if (needsArguments && run.steps.some((step) => step.type === "tool" && step.arguments === null))
    drop(known, "tools", "The trace lacks the arguments of a call.");
  return { known, lacking };
}

/** A failure of the run as a whole points at its last step. */
export function findingOf(
  name: string,
  { mode, fix }: CheckDefinition,
  run: Run,
  { message, step }: Failure,
): Finding {
  const index = (step ?? run.steps.length) - 1;
  const evidence = run.steps[index];
  return {
    mode,
    kind: name,
    message: excerpt(message, 500),
    fix,
    confidence: "high",
    tool: null,
    steps: evidence ? [index] : [],
    spanIds: evidence ? [evidence.spanId] : [],
    wastedTokens: null,
    wastedCostUsd: null,
    recovered: false,
  };
}

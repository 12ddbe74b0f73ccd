import type { CheckDefinition } from "@spanreel/replay/checks/check";
import type { Claimed } from "@spanreel/store/analysis/analysis";
import { listChecks, pauseCheck, type StoredCheck } from "@spanreel/store/checks/checks";
import type { RubricJob } from "@spanreel/store/checks/rubric-verdicts";
import type { Pool } from "@spanreel/store/database";
import { type Diagnosis, type Run, stringifyJson } from "@spanreel/trace";
import { Checker, TOO_SLOW } from "./checker.ts";
import { isSampled, outcomeOfVerdict, rubricOf } from "./rubric.ts";

/** By project, and then by all that a check says. They are kept from batch to batch, with the time that they have used. */
const checkers = new Map<string, Map<string, Checker>>();

/** A project's own checks, as they stand for one batch of analyses. */
export class ProjectChecks {
  readonly #project: string;
  readonly #active: { check: StoredCheck<CheckDefinition>; checker: Checker }[];

  static async of(pool: Pool, project: string): Promise<ProjectChecks> {
    return new ProjectChecks(project, await listChecks<CheckDefinition>(pool, project));
  }

  constructor(project: string, checks: StoredCheck<CheckDefinition>[]) {
    const [before, kept] = [checkers.get(project), new Map<string, Checker>()];
    this.#project = project;
    this.#active = checks
      .filter(({ paused }) => !paused)
      .map((check) => {
        const key = stringifyJson([check.name, check.definition]);
        const earlier = before?.get(key);
        const checker = earlier && !earlier.isSpent ? earlier : new Checker(check);
        kept.set(key, checker);
        return { check, checker };
      });
    checkers.set(project, kept);
  }

  /** Adds their findings to a run's diagnosis, and says which rubrics the judge has yet to see it with. */
  applyTo(trace: Claimed, run: Run, given: Diagnosis): { diagnosis: Diagnosis; rubrics: RubricJob[] } {
    const diagnosis = { ...given, findings: [...given.findings], cannotTell: [...given.cannotTell] };
    const rubrics: RubricJob[] = [];
    for (const { check, checker } of trace.replayId === null ? this.#active : []) {
      let outcome = checker.apply(run, given.findings);
      const rubric = outcome.verdict === "pass" && rubricOf(check);
      const verdict = rubric && trace.rubricVerdicts?.[rubric.id];
      if (verdict) outcome = outcomeOfVerdict(check, run, verdict);
      else if (rubric && !run.demo && isSampled(run, check.definition.sample))
        rubrics.push({ traceId: trace.id, checkName: check.name, rubricId: rubric.id });
      if (outcome.verdict === "fail") diagnosis.findings.push(outcome.finding);
      if (outcome.verdict === "cannot-tell") diagnosis.cannotTell.push(outcome.cannotTell);
    }
    return { diagnosis, rubrics };
  }

  /** Stops every server from applying those that have used up their time. */
  async pauseSlowOnes(pool: Pool): Promise<void> {
    for (const { check, checker } of this.#active)
      if (checker.isSpent) await pauseCheck(pool, this.#project, { ...check, paused: TOO_SLOW });
  }
}

import type { Finding, Run } from "@spanreel/trace";
import type { Expectations } from "../golden/schemas.ts";
import type { Problem } from "../result.ts";

export interface Subject {
  run: Run;
  /** Those that flag it. */
  findings: Finding[];
  /** The recorded run's, to say where a finding that has gone used to be. */
  recordedFindings: Finding[];
  ignoreArguments: Record<string, string[]>;
}

export interface Failure extends Problem {
  /** The step by which it had failed, whatever came after. Unset if only the whole run shows it. */
  certainBy?: number;
}

export type Check = (expect: Expectations, subject: Subject) => Iterable<Failure>;

export function failedAt(index: number, message: string): Failure {
  return { message, step: index + 1, certainBy: index + 1 };
}

export function failed(message: string): Failure {
  return { message, step: null };
}

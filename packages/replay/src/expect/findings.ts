import { BUILT_IN_NAMES, nearestName } from "@spanreel/detect";
import { type Finding, UserError } from "@spanreel/trace";
import type { Expectations } from "../golden/schemas.ts";
import type { Check } from "./check.ts";

const isNamed = (finding: Finding, name: string): boolean => name === finding.kind || name === finding.mode;

export const checkFindings: Check = function* ({ findings: expected }, { findings, recordedFindings }) {
  const { absent = [], present = [], exactly } = expected === "none" ? { exactly: [] } : (expected ?? {});
  for (const finding of findings) {
    const names = (list: string[]): boolean => list.some((name) => isNamed(finding, name));
    if (!names(absent) && (!exactly || names([...exactly, ...present]))) continue;
    const [first, last] = [finding.steps[0], finding.steps.at(-1)];
    yield {
      message: `Found ${finding.kind}: ${finding.message}`,
      step: first === undefined ? null : first + 1,
      certainBy: (last ?? Infinity) + 1,
    };
  }
  for (const name of [...present, ...(exactly ?? [])]) {
    if (findings.some((finding) => isNamed(finding, name))) continue;
    const was = recordedFindings.find((finding) => isNamed(finding, name))?.steps[0];
    yield {
      message: `Expected a finding of ${name}, and there is none.`,
      step: was === undefined ? null : was + 1,
    };
  }
};

/** A misspelt name would be absent from every run, and so pass for ever. */
export function checkFindingNames(
  { findings }: Expectations,
  ownKinds: readonly string[],
  path: string,
): void {
  const known = [...BUILT_IN_NAMES, ...ownKinds];
  const unknown =
    typeof findings === "object" ? findings.absent?.find((name) => !known.includes(name)) : undefined;
  if (unknown === undefined) return;
  const nearest = nearestName(unknown, known);
  throw new UserError(
    `${path}: "${unknown}" is no fail mode or kind of finding.${nearest ? ` Did you mean "${nearest}"?` : ""}`,
  );
}

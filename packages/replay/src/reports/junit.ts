import { groupBy } from "@spanreel/trace";
import { type CaseResult, isAccepted } from "../result.ts";
import { explainCase } from "./text.ts";

export function toJunit(results: readonly CaseResult[]): string {
  const suites = [...groupBy(results, ({ set }) => set)].flatMap(([set, cases]) => [
    `  <testsuite name="${xml(set)}" ${countsOf(cases)}>`,
    ...cases.map(testCase),
    "  </testsuite>",
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="spanreel" ${countsOf(results)}>`,
    ...suites,
    "</testsuites>",
    "",
  ].join("\n");
}

function countsOf(results: readonly CaseResult[]): string {
  const errors = results.filter(({ verdict }) => verdict === "error").length;
  const failures = results.filter(({ verdict }) => !isAccepted(verdict)).length - errors;
  return `tests="${results.length}" failures="${failures}" errors="${errors}"`;
}

function testCase(result: CaseResult): string {
  const opening = `    <testcase classname="${xml(result.set)}" name="${xml(result.case)}"`;
  if (isAccepted(result.verdict)) return `${opening}/>`;
  const tag = result.verdict === "error" ? "error" : "failure";
  return `${opening}><${tag} type="${result.verdict}" message="${xml(result.message ?? "")}">${xml(explainCase(result).join("\n"))}</${tag}></testcase>`;
}

/** XML has no way at all to write most control characters, or half a surrogate pair. */
function xml(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

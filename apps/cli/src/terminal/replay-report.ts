import { listOf } from "@spanreel/detect/wording";
import type { Comparison } from "@spanreel/replay/compare/comparison";
import { caveatsOf } from "@spanreel/replay/reports/caveats";
import { figureRows } from "@spanreel/replay/reports/figure-rows";
import { explainCase, tallyLine } from "@spanreel/replay/reports/text";
import { type CaseResult, isAccepted, type Verdict } from "@spanreel/replay/result";
import { groupBy } from "@spanreel/trace";
import colors from "picocolors";
import { formatTable } from "./table.ts";
import { printable } from "./text.ts";

const MAX_NAMES = 8;
const MAX_FLIPS = 20;
const PAINT: Record<Verdict, (text: string) => string> = {
  error: colors.red,
  failed: colors.red,
  flaky: colors.red,
  diverged: colors.yellow,
  stale: colors.yellow,
  known: colors.dim,
  passed: colors.green,
};

const indented = (line: string): string => `  ${line.startsWith(" ") ? "  " : ""}${printable(line.trim())}`;

function withColouredWords(line: string): string {
  return line.replace(/\[-.*?-\]|\{\+.*?\+\}/g, (words) =>
    (words.startsWith("[") ? colors.red : colors.green)(words),
  );
}

function linesOf(result: CaseResult): string[] {
  return [...(isAccepted(result.verdict) ? [] : explainCase(result)), ...result.changes];
}

export function formatResults(results: readonly CaseResult[]): string {
  const shown = results.filter(({ verdict, changes }) => !isAccepted(verdict) || changes.length > 0);
  // One edit to a prompt makes every case stale, which is one thing to read.
  const cases = [...groupBy(shown, (result) => [result.verdict, ...linesOf(result)].join("\n")).values()].map(
    (alike) => {
      const [first] = alike;
      const names = listOf(
        alike.map((result) => `${result.set}/${result.case}`),
        { most: MAX_NAMES },
      );
      return [
        `${PAINT[first.verdict](first.verdict)} ${colors.bold(printable(names))}`,
        ...linesOf(first).map(indented).map(withColouredWords),
        "",
      ].join("\n");
    },
  );
  return [
    ...cases,
    ...caveatsOf(results).map((caveat) => colors.yellow(printable(caveat))),
    colors.bold(tallyLine(results)),
  ].join("\n");
}

export function formatComparison({ message, baseline, challenger, flipped }: Comparison): string {
  const table = formatTable([["", baseline.name, challenger.name], ...figureRows(baseline, challenger)]);
  const flips = flipped
    .slice(0, MAX_FLIPS)
    .map(
      ({ case: name, change, baseline: was, challenger: now }) =>
        `  ${change < 0 ? colors.red("lost") : colors.green("won ")} ${was.passed}/${was.trials} → ${now.passed}/${now.trials}  ${printable(name)}`,
    );
  const more =
    flipped.length > MAX_FLIPS ? [`  And ${flipped.length - MAX_FLIPS} more, which --json lists.`] : [];
  return [
    colors.bold(printable(message)),
    "",
    ...table,
    "",
    ...(flips.length > 0 ? ["Flipped cases:", ...flips, ...more, ""] : []),
  ].join("\n");
}

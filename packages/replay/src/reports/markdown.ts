import { withoutControls } from "@spanreel/trace";
import type { Comparison } from "../compare/comparison.ts";
import { type CaseResult, isAccepted } from "../result.ts";
import { caveatsOf } from "./caveats.ts";
import { figureRows } from "./figure-rows.ts";
import { explainCase, tallyLine } from "./text.ts";

/** GitHub cuts a comment off at 65,536 characters. */
const MAX_CASES = 30;

export function toMarkdown(results: readonly CaseResult[]): string {
  const refused = results.filter(({ verdict }) => !isAccepted(verdict));
  return paragraphs([
    `## ${refused.length === 0 ? "✅" : "❌"} Spanreel replay`,
    `${tallyLine(results)}.`,
    ...caveatsOf(results).map(inert),
    ...refused
      .slice(0, MAX_CASES)
      .map(
        (result) =>
          `**${result.verdict}**: ${inert(`${result.set}/${result.case}`)}\n\n${codeBlock(explainCase(result))}`,
      ),
    refused.length > MAX_CASES && `And ${refused.length - MAX_CASES} more.`,
  ]);
}

export function comparisonToMarkdown(comparisons: readonly Comparison[]): string {
  const row = (cells: string[]): string => `| ${cells.map(inert).join(" | ")} |`;
  return paragraphs([
    "## Spanreel comparison",
    ...comparisons.flatMap(({ message, baseline, challenger, flipped }) => [
      inert(message),
      [
        row(["", baseline.name, challenger.name]),
        "|---|---|---|",
        ...figureRows(baseline, challenger).map(row),
      ].join("\n"),
      flipped.length > 0 &&
        codeBlock(
          flipped.slice(0, MAX_CASES).map((flip) => `${flip.change < 0 ? "lost" : "won "} ${flip.case}`),
        ),
    ]),
  ]);
}

function paragraphs(parts: (string | false)[]): string {
  return withoutControls(`${parts.filter(Boolean).join("\n\n")}\n`);
}

/** One line, with nothing in it that a terminal would obey, since a report may end up in CI's log. */
function printable(text: string): string {
  return text.replace(/[\t\r\n]/g, " ").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** No link, image, mention or markup can be made of it. */
function inert(text: string): string {
  return printable(text.replace(/\s+/g, " "))
    .replace(/[\\`*_[\]<>|#&~]/g, "\\$&")
    .replace(/@|:\/\//g, "$&\u200b");
}

/** Indented, since text could close a fence. */
function codeBlock(lines: string[]): string {
  return lines.map((line) => `    ${printable(line)}`).join("\n");
}

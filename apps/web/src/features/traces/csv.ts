import type { ListedTrace } from "@spanreel/store/summaries/read";
import { stringifyJson } from "@spanreel/trace";
import { stringify } from "csv-stringify/sync";
import { usedOf, whatWentWrong } from "./summary-text.ts";

const COLUMNS = [
  "id",
  "startedAt",
  "status",
  "modes",
  "diagnosis",
  "agent",
  "model",
  "userId",
  "conversationId",
  "task",
  "answer",
  "modelCalls",
  "toolCalls",
  "toolErrors",
  "inputTokens",
  "outputTokens",
  "costUsd",
  "durationMs",
  "metadata",
  "outcome",
  "unchecked",
  "time",
];

/** A spreadsheet would run a cell that starts like a formula, so those get a leading apostrophe. */
export function toCsv(
  traces: readonly ListedTrace[],
  { isFirstPage, model }: { isFirstPage: boolean; model?: string },
): string {
  const records = traces.map(({ summary, time }) => ({
    ...usedOf(summary, model),
    time: time.toISOString(),
    modes: summary.modes.join(" "),
    unchecked: String(summary.unchecked === true),
    diagnosis: whatWentWrong(summary),
    metadata: stringifyJson(summary.metadata),
  }));
  return stringify(records, {
    columns: COLUMNS,
    header: isFirstPage,
    bom: isFirstPage,
    escape_formulas: true,
    quoted_string: true,
  });
}

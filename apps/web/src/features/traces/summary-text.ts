import type { Summary } from "@spanreel/trace";
import { oneLine } from "../../format/preview.ts";

export function titleOf({ task, agent, id }: Summary): string {
  return oneLine(task?.trim() ?? "", 240) || `${agent ?? "Trace"} ${id.slice(0, 8)}`;
}

/** The likeliest cause, in a sentence. */
export function whatWentWrong({ findings, statusMessage }: Summary): string | null {
  return findings.find((finding) => !finding.recovered)?.message ?? statusMessage;
}

export function tokensOf({ inputTokens, outputTokens }: Summary): number | null {
  return inputTokens === null || outputTokens === null ? null : inputTokens + outputTokens;
}

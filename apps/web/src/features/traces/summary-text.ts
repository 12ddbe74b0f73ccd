import { isStanding, type Summary } from "@spanreel/trace";
import { oneLine } from "../../format/preview.ts";

export function titleOf({ task, agent, id }: Summary): string {
  return oneLine(task?.trim() ?? "", 240) || `${agent ?? "Trace"} ${id.slice(0, 8)}`;
}

/** The likeliest cause, in a sentence. */
export function whatWentWrong({ findings, statusMessage }: Summary): string | null {
  // A run that a finding stopped has that finding's message as its status.
  const isRefuted = findings.some(
    ({ falseAlarm, message }) => falseAlarm && statusMessage?.includes(message),
  );
  return findings.find(isStanding)?.message ?? (isRefuted ? null : statusMessage);
}

export function tokensOf({ inputTokens, outputTokens }: Summary): number | null {
  return inputTokens === null || outputTokens === null ? null : inputTokens + outputTokens;
}

/** In a list that is filtered on a model, a run's cost and tokens are those of its calls to that model. */
export function usedOf(summary: Summary, model: string | undefined): Summary {
  const { model: _, ...used } = summary.byModel?.find((use) => use.model === model) ?? {};
  return { ...summary, ...used };
}

import { type Summary, toText } from "@spanreel/trace";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { formatCompact, formatCost, formatCount, formatDuration } from "../../format/numbers.ts";
import { Facts } from "../../ui/facts.tsx";
import { Link } from "../../ui/link.tsx";
import { Time } from "../../ui/time.tsx";

const MOST_METADATA = 12;

export function TraceFacts({ summary }: { summary: Summary }): ReactNode {
  const {
    agent,
    agentVersion,
    model,
    userId,
    conversationId,
    startedAt,
    durationMs,
    inputTokens,
    outputTokens,
    toolCalls,
    toolErrors,
  } = summary;
  const filter = (name: string, value: string | null, label = value): ReactNode =>
    value !== null && (
      <Link href={href("/traces", { [name]: value })} className="link">
        {label}
      </Link>
    );
  const metadata = Object.entries(summary.metadata)
    .slice(0, MOST_METADATA)
    .map(([key, value]) => [key, filter("metadata", `${key}=${toText(value)}`, toText(value))]);
  return (
    <div className="space-y-0.5">
      <Facts
        of={{
          Agent: filter("agent", agent),
          Version: filter("version", agentVersion),
          Model: filter("model", model),
          Started: startedAt && <Time at={startedAt} style="second" />,
          Duration: durationMs !== null && formatDuration(durationMs),
          "Model calls": formatCount(summary.modelCalls),
          "Tool calls": `${formatCount(toolCalls)}${toolErrors > 0 ? `, ${toolErrors} failed` : ""}`,
          Tokens:
            inputTokens !== null && `${formatCompact(inputTokens)} in, ${formatCompact(outputTokens)} out`,
          Cost: formatCost(summary.costUsd),
          User: filter("user", userId),
          Conversation: conversationId && (
            <Link href={href("/traces/conversation", { id: conversationId })} className="link">
              {conversationId}
            </Link>
          ),
        }}
      />
      <div className="text-xs/5">
        <Facts of={Object.fromEntries(metadata)} />
      </div>
    </div>
  );
}

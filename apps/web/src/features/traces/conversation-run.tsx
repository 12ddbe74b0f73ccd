import type { GivenScore } from "@spanreel/store/scores/run-scores";
import type { ListedTrace } from "@spanreel/store/summaries/read";
import { plural } from "@spanreel/trace";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { Link } from "../../ui/link.tsx";
import { LongText } from "../../ui/long-text.tsx";
import { RunBadges } from "../../ui/run-badges.tsx";
import { Time } from "../../ui/time.tsx";
import { ScoreList } from "../feedback/score-list.tsx";
import { whatWentWrong } from "./summary-text.ts";

/** One turn of a conversation: what was asked, what was answered, and what went wrong between. */
export function ConversationRun({
  trace: { summary, time, markedWrong },
  scores,
}: {
  trace: ListedTrace;
  scores: GivenScore[];
}): ReactNode {
  const { id, task, answer, toolCalls, conversationId } = summary;
  const diagnosis = whatWentWrong(summary);
  return (
    <li className="card space-y-2 p-3">
      <div className="flex flex-wrap items-center gap-x-3 text-muted">
        <RunBadges summary={summary} markedWrong={markedWrong} />
        <Time at={time} style="second" />
        <span>{plural(toolCalls, "tool call")}</span>
        <Link
          href={href(`/traces/${id}`, { conversation: conversationId, order: "asc" })}
          className="link ml-auto text-ink"
        >
          Open the trace
        </Link>
      </div>
      {diagnosis && <p className="font-medium wrap-anywhere">{diagnosis}</p>}
      <div className="rounded-md bg-ink/5 px-3 py-2">
        <p className="caption">User</p>
        <LongText text={task ?? "*Not recorded.*"} markdown />
      </div>
      <div className="px-3 py-1">
        <p className="caption">Assistant</p>
        <LongText text={answer ?? "*No answer.*"} markdown />
      </div>
      <ScoreList scores={scores} />
    </li>
  );
}

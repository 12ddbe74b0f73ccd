import type { GivenScore } from "@spanreel/store/scores/run-scores";
import type { ReactNode } from "react";
import { Link } from "../../ui/link.tsx";
import { Panel } from "../../ui/panel.tsx";
import { Time } from "../../ui/time.tsx";
import { ScoreBadge } from "./score-badges.tsx";

export function Comments({ comments }: { comments: GivenScore[] }): ReactNode {
  if (comments.length === 0) return null;
  return (
    <Panel title="Latest comments">
      <ul>
        {comments.map(({ traceId, name, value, comment, createdAt }) => (
          <li
            key={traceId + name}
            className="relative flex flex-wrap items-center gap-x-3 border-t px-3 py-2 hover:bg-sunken"
          >
            <ScoreBadge name={name} value={value} />
            <Link
              href={`/traces/${traceId}`}
              className="row-link line-clamp-3 min-w-0 flex-1 basis-48 wrap-anywhere"
            >
              {comment}
            </Link>
            <span className="text-muted">{createdAt && <Time at={createdAt} />}</span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

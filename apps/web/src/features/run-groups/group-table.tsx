import type { Grouping, GroupSort, RunGroup } from "@spanreel/store/views/run-groups";
import { plural } from "@spanreel/trace";
import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { formatCost, formatCount, UNKNOWN } from "../../format/numbers.ts";
import { oneLine } from "../../format/preview.ts";
import { Link } from "../../ui/link.tsx";
import { Time } from "../../ui/time.tsx";
import { ScoreTallies } from "../feedback/score-badges.tsx";

interface Props {
  grouping: Grouping;
  groups: RunGroup[];
  sort: GroupSort;
  sortLink: (sort: GroupSort) => string;
  /** The filter that they were counted in, which their lists keep. */
  within: Query;
}

export function GroupTable({ grouping, groups, sort, sortLink, within }: Props): ReactNode {
  const isUser = grouping === "user";
  const heading = (by: GroupSort, label: string, className: string): ReactNode => (
    <th className={clsx("text-right", className)} aria-sort={by === sort ? "descending" : undefined}>
      <Link
        href={sortLink(by)}
        className={clsx("inline-flex items-center gap-1 py-1 hover:text-ink", by === sort && "text-ink")}
      >
        {by === sort && <ArrowDown />} {label}
      </Link>
    </th>
  );
  return (
    <table aria-label={isUser ? "Users" : "Conversations"} className="data-table table-fixed">
      <thead>
        <tr>
          <th>{isUser ? "User" : "Conversation"}</th>
          <th className="w-[32%] max-lg:hidden">Feedback</th>
          {heading("runs", "Turns", "w-18")}
          {heading("flagged", "Flagged", "w-22")}
          {heading("costUsd", "Cost", "w-24 max-sm:hidden")}
          {heading("lastSeen", "Last seen", "w-32 max-md:hidden")}
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => {
          const runs = (more: Query = {}): string =>
            href("/traces", { ...within, [grouping]: group.id, ...more });
          return (
            <tr key={group.id} className="align-top">
              <td>
                <Link
                  href={isUser ? runs() : href("/traces/conversation", { id: group.id })}
                  className="row-link block truncate font-medium"
                >
                  {(!isUser && oneLine(group.task ?? "", 240)) || group.id}
                </Link>
                <p className="truncate text-muted">
                  {!isUser && [group.agent, group.userId, group.id].filter(Boolean).join(" · ")}
                  {isUser && group.conversations > 0 && (
                    <Link
                      href={href("/traces/conversations", { ...within, from: null, user: group.id })}
                      className="link relative z-1 inline-block py-0.5"
                    >
                      {plural(group.conversations, "conversation")}
                    </Link>
                  )}
                </p>
                <div className="mt-1 empty:hidden lg:hidden">
                  {group.scores.length > 0 && <ScoreTallies tallies={group.scores} />}
                </div>
              </td>
              <td className="max-lg:hidden">
                <ScoreTallies tallies={group.scores} />
              </td>
              <td className="text-right">{formatCount(group.runs)}</td>
              <td className="text-right">
                {group.flagged > 0 ? (
                  <Link
                    href={runs({ mode: "any" })}
                    className="link relative z-1 p-1.5 font-medium text-danger"
                  >
                    {formatCount(group.flagged)}
                    <span className="sr-only"> flagged</span>
                  </Link>
                ) : (
                  <span className="px-1.5 text-muted">{UNKNOWN}</span>
                )}
              </td>
              <td className="text-right max-sm:hidden">
                {formatCost(group.costUsd)}
                {group.costUsd !== null && group.unpriced > 0 && (
                  <p className="text-xs text-muted">{formatCount(group.unpriced)} unpriced</p>
                )}
              </td>
              <td className="text-right text-muted max-md:hidden">
                <Time at={group.lastSeen} />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

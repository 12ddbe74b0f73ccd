import type { caseHistory } from "@spanreel/store/records/replays";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { Link } from "../../ui/link.tsx";
import { VerdictIcon } from "../replays/verdict.tsx";

export type SetHistory = Awaited<ReturnType<typeof caseHistory>>;

/** A case's verdicts in the latest replays, the oldest first. */
export function HistoryStrip({ history, name }: { history: SetHistory; name: string }): ReactNode {
  const entries = history.flatMap(({ id, branch, model, cases }) =>
    cases.filter((row) => row.name === name).map(({ verdict }) => ({ id, branch, model, verdict })),
  );
  if (entries.length === 0) return <span className="text-muted">Not replayed yet</span>;
  return (
    <span className="relative z-1 flex flex-wrap">
      {entries
        .slice(0, 10)
        .toReversed()
        .map(({ id, branch, model, verdict }) => {
          const label = [verdict, branch, model].filter(Boolean).join(", ");
          return (
            <Link
              key={id}
              href={href(`/replays/${id}`, { case: name })}
              aria-label={label}
              title={label}
              className="flex size-6 items-center justify-center"
            >
              <VerdictIcon verdict={verdict} />
            </Link>
          );
        })}
    </span>
  );
}

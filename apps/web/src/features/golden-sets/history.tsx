import type { caseHistory } from "@spanreel/store/records/replays";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { Link } from "../../ui/link.tsx";
import { PanelNote } from "../../ui/panel.tsx";
import { Time } from "../../ui/time.tsx";
import { VerdictBadge, VerdictIcon } from "../replays/verdict.tsx";

export type SetHistory = Awaited<ReturnType<typeof caseHistory>>;

interface Props {
  history: SetHistory;
  name: string;
}

type Entry = SetHistory[number] & { verdict: string; link: string };

const NEVER = "Not replayed yet";

/** A case's verdicts in the latest replays, the oldest first. */
export function HistoryStrip(props: Props): ReactNode {
  const entries = entriesOf(props).slice(0, 10).toReversed();
  if (entries.length === 0) return <span className="text-muted">{NEVER}</span>;
  return (
    <span className="relative z-1 flex flex-wrap">
      {entries.map(({ link, branch, model, verdict }) => {
        const label = [verdict, branch, model].filter(Boolean).join(", ");
        return (
          <Link
            key={link}
            href={link}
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

export function HistoryTable(props: Props): ReactNode {
  const entries = entriesOf(props);
  if (entries.length === 0) return <PanelNote>{NEVER}</PanelNote>;
  return (
    <table className="data-table">
      <tbody>
        {entries.map(({ link, verdict, model, branch, commit, createdAt }) => (
          <tr key={link}>
            <td>
              <Link href={link} className="row-link">
                <VerdictBadge verdict={verdict} />
              </Link>
            </td>
            <td className="wrap-anywhere">{model ?? "recorded model"}</td>
            <td className="code max-md:hidden">
              {branch} <span className="text-muted">{commit?.slice(0, 7)}</span>
            </td>
            <td className="text-right text-muted">
              <Time at={createdAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function entriesOf({ history, name }: Props): Entry[] {
  return history.flatMap((replay) =>
    replay.cases
      .filter((row) => row.name === name)
      .map(({ verdict }) => ({ ...replay, verdict, link: href(`/replays/${replay.id}`, { case: name }) })),
  );
}

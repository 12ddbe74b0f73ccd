import type { Tally } from "@spanreel/store/views/overview";
import type { ReactNode } from "react";
import { Link } from "../../ui/link.tsx";
import { Panel, PanelNote } from "../../ui/panel.tsx";

interface Props {
  title: string;
  note?: string;
  tallies: Tally[];
  ifNone: string;
  /** The length of its bar, from 0 to 1. */
  shareOf: (tally: Tally) => number;
  figureOf: (tally: Tally) => string;
  linkOf: (tally: Tally) => string;
}

export function Ranking({ title, note, tallies, ifNone, shareOf, figureOf, linkOf }: Props): ReactNode {
  return (
    <Panel title={title} aside={note && <span className="text-xs text-muted">{note}</span>}>
      {tallies.length === 0 && <PanelNote>{ifNone}</PanelNote>}
      <ul className="pb-2">
        {tallies.map((tally) => (
          <li key={tally.name}>
            <Link href={linkOf(tally)} className="flex h-7 items-center gap-3 px-3 hover:bg-sunken">
              <span className="flex-1 truncate font-mono text-xs">{tally.name}</span>
              <span className="h-1.5 w-16 shrink-0 rounded-full bg-selected">
                <span
                  className="block h-full rounded-full bg-muted"
                  style={{ width: `${shareOf(tally) * 100}%` }}
                />
              </span>
              <span className="min-w-28 whitespace-nowrap text-right text-xs text-muted tabular-nums">
                {figureOf(tally)}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

import type { Flip, Undecided } from "@spanreel/replay/compare/comparison";
import { plural } from "@spanreel/trace";
import { ArrowDownRight, ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { oneLine } from "../../format/preview.ts";
import { Link } from "../../ui/link.tsx";
import { Panel, PanelNote } from "../../ui/panel.tsx";

/** The address of a case's two runs, side by side. */
export type LinkToRuns = (pair: Flip | Undecided, show?: "undecided") => string;

interface Props<Case> {
  cases: Case[];
  linkTo: LinkToRuns;
}

export function FlippedCases({ cases, linkTo }: Props<Flip>): ReactNode {
  return (
    <Panel title="Flipped cases" aside={plural(cases.length, "case")}>
      {cases.length === 0 && <PanelNote>No case went differently.</PanelNote>}
      <ul className="max-h-80 overflow-y-auto">
        {cases.map((flip) => (
          <Row
            key={flip.case}
            to={linkTo(flip)}
            name={flip.case}
            sides={[flip.baseline, flip.challenger].map(({ passed, trials }) => `${passed}/${trials}`)}
          >
            {flip.change < 0 ? (
              <span className="badge text-danger">
                <ArrowDownRight /> Lost
              </span>
            ) : (
              <span className="badge text-pass">
                <ArrowUpRight /> Won
              </span>
            )}
          </Row>
        ))}
      </ul>
    </Panel>
  );
}

export function UndecidedCases({ cases, linkTo }: Props<Undecided>): ReactNode {
  if (cases.length === 0) return null;
  return (
    <Panel
      title="Undecided cases"
      aside={`${plural(cases.length, "case")} with a run that neither passed nor failed`}
    >
      <ul className="max-h-80 overflow-y-auto">
        {cases.map((pair) => (
          <Row
            key={pair.case}
            to={linkTo(pair, "undecided")}
            name={pair.case}
            sides={[pair.baseline.result, pair.challenger.result]}
          />
        ))}
      </ul>
    </Panel>
  );
}

function Row({
  to,
  name,
  sides,
  children,
}: {
  to: string;
  name: string;
  sides: string[];
  children?: ReactNode;
}): ReactNode {
  return (
    <li>
      <Link href={to} className="flex items-center gap-2 border-t px-3 py-1.5 hover:bg-sunken">
        {children}
        <span className="flex-1 truncate">{oneLine(name, 200)}</span>
        <span className="whitespace-nowrap text-xs text-muted tabular-nums">{sides.join(" → ")}</span>
      </Link>
    </li>
  );
}

import { describeKind, KINDS } from "@spanreel/detect/kinds";
import type { RuleTally } from "@spanreel/store/views/rules";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { formatCount, formatPercent, ratio } from "../../format/numbers.ts";
import { ModeBadge, ShadowBadge } from "../../ui/fail-mode.tsx";
import { Link } from "../../ui/link.tsx";

/** The rules that found something come first. `within` is the filter that they were counted in. */
export function RuleTable({ tallies, within }: { tallies: RuleTally[]; within: Query }): ReactNode {
  const silent = Object.keys(KINDS)
    .filter((kind) => !tallies.some((tally) => tally.kind === kind))
    .map((kind) => ({ kind, inShadow: false, findings: 0, markedWrong: 0 }));
  return (
    <table aria-label="Rules" className="data-table table-fixed">
      <thead>
        <tr>
          <th className="w-36 max-md:hidden">Fail mode</th>
          <th>Rule</th>
          <th className="w-20 text-right">Findings</th>
          <th className="w-28 text-right">Marked wrong</th>
        </tr>
      </thead>
      <tbody>
        {[...tallies, ...silent].map((tally) => (
          <RuleRow key={`${tally.kind} ${tally.inShadow}`} {...tally} within={within} />
        ))}
      </tbody>
    </table>
  );
}

function RuleRow({
  kind,
  inShadow,
  findings,
  markedWrong,
  within,
}: RuleTally & { within: Query }): ReactNode {
  const rule = describeKind(kind);
  return (
    <tr className="align-top">
      <td className="max-md:hidden">{rule && <ModeBadge mode={rule.mode} />}</td>
      <td>
        <div className="flex flex-wrap items-center gap-x-2">
          <Link
            href={href("/traces", { ...within, [inShadow ? "shadow" : "kind"]: kind })}
            className="row-link truncate font-medium"
          >
            {rule?.title ?? kind}
          </Link>
          {rule && <code className="text-xs text-muted">{kind}</code>}
          {inShadow && <ShadowBadge />}
        </div>
        <p className="text-muted">{rule?.description ?? "A rule of your own."}</p>
      </td>
      <td className="text-right font-medium">{formatCount(findings)}</td>
      <td className="text-right">
        {formatPercent(ratio(markedWrong, findings))}
        {markedWrong > 0 && (
          <p className="text-muted">
            {formatCount(markedWrong)} of {formatCount(findings)}
          </p>
        )}
      </td>
    </tr>
  );
}

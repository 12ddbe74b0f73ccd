import { describeKind } from "@spanreel/detect/kinds";
import { FEEDBACK } from "@spanreel/store/analysis/occurrences";
import type { Incident } from "@spanreel/store/views/incidents";
import { MessageSquareWarning } from "lucide-react";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { formatCost, formatCount, UNKNOWN } from "../../format/numbers.ts";
import { oneLine } from "../../format/preview.ts";
import { ModeBadge } from "../../ui/fail-mode.tsx";
import { Link } from "../../ui/link.tsx";
import { MarkedWrongBadge } from "../../ui/run-badges.tsx";
import { Time } from "../../ui/time.tsx";
import { Trend } from "./trend.tsx";

export function incidentTitle({ mode, kind, tool }: Incident): string {
  const what =
    mode === null
      ? kind === FEEDBACK
        ? "Bad score"
        : "Marked as wrong"
      : (describeKind(kind)?.title ?? kind);
  return tool ? `${what}: ${tool}` : what;
}

export function IncidentBadge({ mode, kind }: Pick<Incident, "mode" | "kind">): ReactNode {
  if (mode) return <ModeBadge mode={mode} />;
  if (kind !== FEEDBACK) return <MarkedWrongBadge />;
  return (
    <span className="badge text-danger">
      <MessageSquareWarning /> Feedback
    </span>
  );
}

/** `within` is the filter that they were counted in, which their pages keep. */
export function IncidentTable({ incidents, within }: { incidents: Incident[]; within: Query }): ReactNode {
  return (
    <table aria-label="Incidents" className="data-table table-fixed">
      <thead>
        <tr>
          <th className="w-36 max-md:hidden">Fail mode</th>
          <th>Incident</th>
          <th className="w-48 max-xl:hidden">Agent and models</th>
          <th className="w-28 max-lg:hidden">14 days</th>
          <th className="w-16 text-right">Runs</th>
          <th className="w-22 text-right max-lg:hidden">Wasted</th>
          <th className="w-34 text-right max-md:hidden">Last, first seen</th>
        </tr>
      </thead>
      <tbody>
        {incidents.map((incident) => (
          <tr key={incident.id} className="align-top">
            <td className="max-md:hidden">
              <IncidentBadge mode={incident.mode} kind={incident.kind} />
            </td>
            <td>
              <div className="flex items-center gap-2">
                <Link
                  href={href(`/incidents/${incident.id}`, within)}
                  className="row-link truncate font-medium"
                >
                  {incidentTitle(incident)}
                </Link>
                {incident.reopenedAt && <span className="badge text-danger">Reopened</span>}
              </div>
              <p className="truncate text-muted">{oneLine(incident.message, 240)}</p>
              <p className="mt-1 md:hidden">
                <IncidentBadge mode={incident.mode} kind={incident.kind} />
              </p>
            </td>
            <td className="max-xl:hidden">
              <p className="truncate">{incident.agent}</p>
              <p className="truncate text-muted">{incident.models.join(", ")}</p>
            </td>
            <td className="max-lg:hidden">
              <Trend counts={incident.trend} mode={incident.mode} />
            </td>
            <td className="text-right font-medium">{formatCount(incident.count)}</td>
            <td className="text-right text-muted max-lg:hidden">
              {incident.wastedCostUsd > 0 ? formatCost(incident.wastedCostUsd) : UNKNOWN}
            </td>
            <td className="text-right max-md:hidden">
              <Time at={incident.lastSeen} />
              <p className="text-muted">
                <Time at={incident.firstSeen} />
              </p>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

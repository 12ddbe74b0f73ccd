import { listTraces } from "@spanreel/store/summaries/list";
import { listIncidents } from "@spanreel/store/views/incidents";
import { plural } from "@spanreel/trace";
import { BellOff, Check, Lightbulb, RotateCcw } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { serverOrigin } from "../../../data/origin.ts";
import { href, type PageProps } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { AddToSet } from "../../../features/golden-sets/add-to-set.tsx";
import { writableSets } from "../../../features/golden-sets/folders.ts";
import { IncidentBadge, incidentTitle } from "../../../features/incidents/incident-table.tsx";
import { Trend } from "../../../features/incidents/trend.tsx";
import { startOf } from "../../../features/overview/ranges.ts";
import { BeganWith } from "../../../features/releases/began-with.tsx";
import { readListQuery } from "../../../features/traces/list-query.ts";
import { TraceTable } from "../../../features/traces/trace-table.tsx";
import { formatCost, formatCount } from "../../../format/numbers.ts";
import { ActionButton } from "../../../ui/action-button.tsx";
import { Facts } from "../../../ui/facts.tsx";
import { Link } from "../../../ui/link.tsx";
import { Notice } from "../../../ui/notice.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";
import { Prose } from "../../../ui/prose.tsx";
import { Time } from "../../../ui/time.tsx";

export const metadata: Metadata = { title: "Incident" };

const STATUS_NOTES = {
  open: null,
  resolved: "Resolved. It reopens if it comes back.",
  muted: "Muted. It is still counted, but raises no alert.",
};

export default async function IncidentPage({
  params,
  searchParams,
}: PageProps<{ id: string }>): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const { id } = await params;
  const search = await searchParams;
  const whole = (await listIncidents(store, project, { id }))[0] ?? notFound();
  const narrowed = readListQuery({
    incident: id,
    model: search.model,
    from: search.from,
    range: search.range,
  });
  const { model, range = "all", from = startOf(range) } = narrowed.filters;
  const [part] = model || from ? await listIncidents(store, project, { id, model, from }) : [];
  // A filter that leaves out all of its runs is dropped.
  const [incident, query] = part
    ? [part, narrowed]
    : [whole, readListQuery({ incident: id, range: search.range && "all" })];
  const {
    mode,
    status,
    message,
    fix,
    traceId,
    agent,
    models,
    count,
    wastedCostUsd,
    firstSeen,
    lastSeen,
    reopenedAt,
  } = incident;
  const { traces } = await listTraces(store, project, { ...query, limit: 10 });
  const setTo = (to: string, label: ReactNode): ReactNode =>
    isAdmin && <ActionButton call={["PATCH", `/incidents/${id}`, { status: to }]}>{label}</ActionButton>;

  return (
    <>
      <PageHeader
        title={incidentTitle(incident)}
        note={
          <>
            <IncidentBadge mode={mode} kind={incident.kind} /> {STATUS_NOTES[status]}
          </>
        }
      >
        {status === "open" ? (
          <>
            {setTo(
              "resolved",
              <>
                <Check /> Resolve
              </>,
            )}
            {setTo(
              "muted",
              <>
                <BellOff /> Mute
              </>,
            )}
          </>
        ) : (
          setTo(
            "open",
            <>
              <RotateCcw /> Reopen
            </>,
          )
        )}
        <AddToSet
          traceId={traceId}
          sets={await writableSets()}
          origin={await serverOrigin()}
          isMarkedWrong={mode === null}
        />
      </PageHeader>
      {count < whole.count && (
        <Notice>
          Only its runs {model && `on ${model} `}
          {from && (
            <>
              since <Time at={from} />{" "}
            </>
          )}
          are counted here.{" "}
          <Link href={href(`/incidents/${id}`, { range: "all" })} className="link text-ink">
            Show all {formatCount(whole.count)}
          </Link>
        </Notice>
      )}
      <BeganWith incidentId={id} />
      <div className="card space-y-2 p-3">
        <p className="text-[0.9375rem]/6 font-medium wrap-anywhere">
          {message}{" "}
          <Link
            href={href(`/traces/${traceId}`, query.params)}
            className="link whitespace-nowrap text-sm font-normal"
          >
            See the evidence
          </Link>
        </p>
        {fix && (
          <p className="flex gap-1.5 text-muted wrap-anywhere">
            <Lightbulb className="mt-0.75" />
            <span>
              <Prose>{fix}</Prose>
            </span>
          </p>
        )}
        <div className="flex flex-wrap items-end justify-between gap-3 border-t pt-2">
          <Facts
            of={{
              Runs: formatCount(count),
              Wasted: wastedCostUsd > 0 && formatCost(wastedCostUsd),
              Agent: agent,
              Models: models.join(", "),
              "First seen": <Time at={firstSeen} />,
              "Last seen": <Time at={lastSeen} />,
              Reopened: reopenedAt && <Time at={reopenedAt} />,
            }}
          />
          <span className="flex items-end gap-2 text-xs text-muted">
            14 days <Trend counts={incident.trend} mode={mode} />
          </span>
        </div>
      </div>
      <div className="flex justify-between">
        <h2 className="font-semibold">Example runs</h2>
        <Link href={href("/traces", query.params)} className="link text-muted">
          List its {plural(count, "run")}
        </Link>
      </div>
      <TraceTable traces={traces} query={query} />
    </>
  );
}

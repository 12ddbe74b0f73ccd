import { readCaseText } from "@spanreel/replay/golden/edit-case";
import { loadCase } from "@spanreel/replay/golden/golden-set";
import { baselineOf, driverOf } from "@spanreel/replay/play/baseline";
import { caseHistory } from "@spanreel/store/records/replays";
import { getTrace } from "@spanreel/store/summaries/read";
import { plural } from "@spanreel/trace";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import type { PageProps } from "../../../../data/params.ts";
import { currentProject } from "../../../../data/project.ts";
import { CaseEditor } from "../../../../features/golden-sets/case-editor.tsx";
import { driverLabel, findSet, orMessage } from "../../../../features/golden-sets/folders.ts";
import { HistoryTable } from "../../../../features/golden-sets/history.tsx";
import { ReplayButton } from "../../../../features/golden-sets/replay-form.tsx";
import { setPath } from "../../../../features/golden-sets/set-field.tsx";
import { StepLine } from "../../../../features/steps/step-line.tsx";
import { toStepRows } from "../../../../features/steps/step-row.ts";
import { Facts } from "../../../../ui/facts.tsx";
import { Link } from "../../../../ui/link.tsx";
import { LongText } from "../../../../ui/long-text.tsx";
import { ErrorMessage, Notice } from "../../../../ui/notice.tsx";
import { PageHeader } from "../../../../ui/page-header.tsx";
import { Panel, PanelNote } from "../../../../ui/panel.tsx";

export const metadata: Metadata = { title: "Case" };

const MOST_STEPS = 500;

export default async function CasePage({
  params,
}: PageProps<{ set: string; name: string }>): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const [setName = "", name = ""] = [(await params).set, (await params).name].map(decodeURIComponent);
  const set = (await findSet(setName)) ?? notFound();
  if (typeof set === "string") return <ErrorMessage>{set}</ErrorMessage>;
  const path = set.cases.get(name) ?? notFound();
  const golden = await orMessage(loadCase(set, name));
  const file = await orMessage(readCaseText(path).then((yaml) => ({ yaml })));
  if (typeof file === "string") return <ErrorMessage>{file}</ErrorMessage>;

  // A file with a mistake in it can still be edited, so that it can be put right here.
  const loaded = typeof golden === "string" ? null : golden;
  const recording = loaded?.recording;
  const driver = loaded?.agent ? loaded : set;
  const rows = toStepRows(recording ? baselineOf(recording, driverOf(driver)).steps : []);
  const source =
    recording &&
    /^[\da-f]{32}$/.test(recording.traceId) &&
    (await getTrace(store, project, recording.traceId));
  return (
    <>
      <PageHeader
        title={name}
        note={
          <Link href={setPath(setName)} className="link">
            {setName}
          </Link>
        }
      >
        {isAdmin && <ReplayButton set={setName} case={name} />}
      </PageHeader>
      <Facts
        of={{
          Replays: driverLabel(driver),
          "Made from": source && (
            <Link href={`/traces/${source.summary.id}`} className="link">
              its trace
            </Link>
          ),
        }}
      />
      {typeof golden === "string" && <ErrorMessage>{golden}</ErrorMessage>}
      {loaded?.knownFailure && (
        <Notice>A known failure, which only a live model can pass. {loaded.description}</Notice>
      )}
      <div className="grid items-start gap-3 lg:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <Panel title="Task and expectations">
            <div className="px-3 pb-3">
              {isAdmin ? (
                <CaseEditor key={name} set={setName} name={name} saved={file.yaml} />
              ) : (
                <LongText text={file.yaml} />
              )}
            </div>
          </Panel>
          <Panel title="History">
            <HistoryTable history={await caseHistory(store, project, setName)} name={name} />
          </Panel>
        </div>
        <Panel title="Recording" aside={plural(rows.length, "step")}>
          {loaded && rows.length === 0 && <PanelNote>This case has no recording yet.</PanelNote>}
          <ol className="space-y-2 px-3 pb-3">
            {rows.slice(0, MOST_STEPS).map((row) => (
              <li key={row.index} className="flex gap-2">
                <span className="w-6 shrink-0 text-right text-xs/5 text-muted">{row.index + 1}</span>
                <StepLine row={row} />
              </li>
            ))}
          </ol>
          {rows.length > MOST_STEPS && (
            <PanelNote>
              The other {plural(rows.length - MOST_STEPS, "step")} are in the recording's file.
            </PanelNote>
          )}
        </Panel>
      </div>
    </>
  );
}

import { caseSchema } from "@spanreel/replay/golden/schemas";
import { parseYaml, readText } from "@spanreel/replay/golden/yaml-file";
import { caseHistory } from "@spanreel/store/records/replays";
import { plural } from "@spanreel/trace";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import type { PageProps } from "../../../data/params.ts";
import { currentProject } from "../../../data/project.ts";
import { driverLabel, findSet, orMessage } from "../../../features/golden-sets/folders.ts";
import { HistoryStrip } from "../../../features/golden-sets/history.tsx";
import { ReplayButton } from "../../../features/golden-sets/replay-form.tsx";
import { setPath } from "../../../features/golden-sets/set-field.tsx";
import { oneLine } from "../../../format/preview.ts";
import { Facts } from "../../../ui/facts.tsx";
import { Link } from "../../../ui/link.tsx";
import { ErrorMessage } from "../../../ui/notice.tsx";
import { PageHeader } from "../../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Golden set" };

export default async function SetPage({ params }: PageProps<{ set: string }>): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  const set = (await findSet(decodeURIComponent((await params).set))) ?? notFound();
  if (typeof set === "string") return <ErrorMessage>{set}</ErrorMessage>;
  const history = await caseHistory(store, project, set.name);
  const cases = [];
  for (const [name, path] of set.cases)
    cases.push({
      name,
      file: await orMessage(readText(path).then((text) => parseYaml(text, path, caseSchema))),
    });

  return (
    <>
      <PageHeader title={set.name} note={plural(cases.length, "case")}>
        {isAdmin && cases.length > 0 && <ReplayButton set={set.name} />}
      </PageHeader>
      <Facts of={{ Replays: driverLabel(set), About: set.description }} />
      <div className="card overflow-hidden">
        <table className="data-table table-fixed">
          <thead>
            <tr>
              <th>Case</th>
              <th className="w-32 md:w-68">History</th>
            </tr>
          </thead>
          <tbody>
            {cases.map(({ name, file }) => (
              <tr key={name}>
                <td>
                  <Link href={setPath(set.name, name)} className="row-link mr-2 font-medium wrap-anywhere">
                    {name}
                  </Link>
                  {typeof file !== "string" && file.knownFailure && (
                    <span className="badge text-muted">Known failure</span>
                  )}
                  {typeof file === "string" ? (
                    <ErrorMessage>{file}</ErrorMessage>
                  ) : (
                    <p className="truncate text-muted">
                      {oneLine(file.task ?? file.turns?.[0]?.task ?? "", 240)}
                    </p>
                  )}
                </td>
                <td>
                  <HistoryStrip history={history} name={name} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

import { loadSet } from "@spanreel/replay/golden/golden-set";
import type { ReplayReport } from "@spanreel/replay/reports/upload";
import type { Tally } from "@spanreel/replay/result";
import { listReplays } from "@spanreel/store/records/replays";
import { FlaskConical } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentProject } from "../../data/project.ts";
import { driverLabel, orMessage, setFolders } from "../../features/golden-sets/folders.ts";
import { setPath } from "../../features/golden-sets/set-field.tsx";
import { TallyBadges } from "../../features/replays/verdict.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Link } from "../../ui/link.tsx";
import { ErrorMessage } from "../../ui/notice.tsx";
import { PageHeader } from "../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Golden sets" };

export default async function GoldenSetsPage(): Promise<ReactNode> {
  const folders = await setFolders();
  return (
    <>
      <PageHeader title="Golden sets" note="Saved runs that CI replays" />
      {folders?.size ? (
        <div className="card overflow-hidden">
          <table className="data-table">
            <thead>
              <tr>
                <th>Set</th>
                <th className="text-right">Cases</th>
                <th>Last replay</th>
              </tr>
            </thead>
            <tbody>
              {[...folders].map(([name, folder]) => (
                <SetRow key={name} name={name} folder={folder} />
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <EmptyState
          icon={FlaskConical}
          title={folders ? "No golden set yet" : "This server has no golden sets for this project"}
        >
          {folders ? (
            <p>Open a trace, and choose Add to golden set.</p>
          ) : (
            <p>They live in your repository. To see, edit and replay them here, name their folder:</p>
          )}
          {!folders && <Snippet>npx spanreel serve --golden-sets golden-sets</Snippet>}
        </EmptyState>
      )}
    </>
  );
}

function isPartial(tally: Tally, cases: number): boolean {
  return Object.values(tally).reduce((sum, count) => sum + count) < cases;
}

async function SetRow({ name, folder }: { name: string; folder: string }): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const set = await orMessage(loadSet(folder));
  const [last] = await listReplays<ReplayReport>(store, project, { kind: "replay", set: name });
  return (
    <tr>
      <td>
        <Link href={setPath(name)} className="row-link font-medium">
          {name}
        </Link>
        {typeof set === "string" ? (
          <ErrorMessage>{set}</ErrorMessage>
        ) : (
          <p className="text-muted wrap-anywhere">{set.description ?? driverLabel(set)}</p>
        )}
      </td>
      <td className="text-right">{typeof set !== "string" && set.cases.size}</td>
      <td>
        {last ? <TallyBadges tally={last.report.tally} /> : <span className="text-muted">None yet</span>}
        {last && typeof set !== "string" && isPartial(last.report.tally, set.cases.size) && (
          <span className="ml-2 text-muted">of only some cases</span>
        )}
      </td>
    </tr>
  );
}

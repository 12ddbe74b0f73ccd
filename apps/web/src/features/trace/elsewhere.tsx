import { traceVersion } from "@spanreel/store/spans/load";
import { FolderSymlink } from "lucide-react";
import type { ReactNode } from "react";
import { href, type Query } from "../../data/params.ts";
import { currentProject } from "../../data/project.ts";
import { EmptyState } from "../../ui/empty-state.tsx";

/** The reader's other project that holds a trace, if the chosen one does not. */
export async function otherProjectOf(id: string): Promise<string | undefined> {
  const { store, project, projects } = await currentProject();
  if (projects.length < 2 || !/^[\da-f]{32}$/.test(id)) return undefined;
  for (const candidate of new Set([project, ...projects])) {
    if (await traceVersion(store, candidate, id)) return candidate === project ? undefined : candidate;
  }
  return undefined;
}

export function Elsewhere({ id, project, query }: { id: string; project: string; query: Query }): ReactNode {
  return (
    <EmptyState icon={FolderSymlink} title={`This trace is in the project ${project}`}>
      <a href={href(`/traces/${id}`, { ...query, project })} className="button">
        Open it there
      </a>
    </EmptyState>
  );
}

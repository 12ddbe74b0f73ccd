import type { CheckDefinition } from "@spanreel/replay/checks/check";
import { APPLIED_TO_LATEST, listChecks } from "@spanreel/store/checks/checks";
import { listFacets } from "@spanreel/store/views/facets";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { type PageProps, single } from "../../../data/params.ts";
import { currentProject, redirectTo } from "../../../data/project.ts";
import { CheckForm } from "../../../features/checks/check-form.tsx";
import { formatCount } from "../../../format/numbers.ts";
import { PageHeader } from "../../../ui/page-header.tsx";

export const metadata: Metadata = { title: "Check" };

export default async function EditCheckPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { store, project, isAdmin } = await currentProject();
  if (!isAdmin) return redirectTo("/checks");
  const name = single((await searchParams).name);
  const [checks, { agents }] = await Promise.all([
    listChecks<CheckDefinition>(store, project),
    listFacets(store, project),
  ]);
  const edited = name ? (checks.find((check) => check.name === name) ?? notFound()) : undefined;
  return (
    <div className="mx-auto w-full max-w-3xl space-y-3">
      <PageHeader title={edited ? "Edit the check" : "New check"} />
      <p className="text-muted">
        Under <code>expect</code> goes what a golden case could expect. Under <code>when</code>, in the same
        words, goes what a run must do to be checked at all. Once saved, the check applies to new runs and to
        the latest {formatCount(APPLIED_TO_LATEST)}.
      </p>
      <div className="card p-3">
        <CheckForm agents={agents} edited={edited} />
      </div>
    </div>
  );
}

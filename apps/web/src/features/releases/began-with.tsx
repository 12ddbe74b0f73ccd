import { releaseOfIncident } from "@spanreel/store/releases/list";
import type { ReactNode } from "react";
import { currentProject } from "../../data/project.ts";
import { Link } from "../../ui/link.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";
import { comparisonLink, releaseName } from "./release-names.ts";

/** Says which release an incident began with. That is a matter of time, and only the comparison speaks of more. */
export async function BeganWith({ incidentId }: { incidentId: string }): Promise<ReactNode> {
  const { store, project } = await currentProject();
  const { release, cameBack } = (await releaseOfIncident(store, project, incidentId)) ?? {};
  if (!release?.previous) return null;
  return (
    <Notice>
      It {cameBack ? "came back" : "began"} with{" "}
      <strong className="font-medium text-ink">{releaseName(release.id)}</strong>, which has run since{" "}
      <Time at={release.firstSeen} />.{" "}
      <Link href={comparisonLink(release)} className="link text-ink">
        Compare it with {releaseName(release.previous)}
      </Link>
    </Notice>
  );
}

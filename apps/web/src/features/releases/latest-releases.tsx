import type { Release } from "@spanreel/store/releases/list";
import { plural } from "@spanreel/trace";
import { Rocket } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "../../ui/link.tsx";
import { Panel } from "../../ui/panel.tsx";
import { Time } from "../../ui/time.tsx";
import { agentName, comparisonLink, releaseName } from "./release-names.ts";

const MOST_SHOWN = 3;

/** Those with the most runs come first, since they have the most to tell. */
export function LatestReleases({ changes }: { changes: Release[] }): ReactNode {
  if (changes.length === 0) return null;
  const latest = changes.filter(
    (change, at) => changes.findIndex(({ agent }) => agent === change.agent) === at,
  );
  return (
    <Panel
      title="Latest releases"
      aside={
        <Link href="/releases" className="link">
          All releases
        </Link>
      }
    >
      <ul>
        {latest
          .toSorted((a, b) => b.runs - a.runs)
          .slice(0, MOST_SHOWN)
          .map((release) => (
            <li
              key={release.agent}
              className="relative flex flex-wrap items-center gap-x-3 border-t px-3 py-2 hover:bg-sunken"
            >
              <span className="flex min-w-0 items-center gap-2 font-medium wrap-anywhere">
                <Rocket /> {agentName(release.agent)}, {releaseName(release.id)}
              </span>
              <span className="text-muted">
                {plural(release.runs, "run")} since <Time at={release.firstSeen} />
              </span>
              <Link href={comparisonLink(release)} className="row-link link wrap-anywhere sm:ml-auto">
                Compare with {release.previous && releaseName(release.previous)}
              </Link>
            </li>
          ))}
      </ul>
    </Panel>
  );
}

import type { Release } from "@spanreel/store/releases/list";
import type { ReactNode } from "react";
import { href } from "../../data/params.ts";
import { formatCount } from "../../format/numbers.ts";
import { Link } from "../../ui/link.tsx";
import { Time } from "../../ui/time.tsx";
import { comparisonLink, releaseName } from "./release-names.ts";

export function ReleaseTable({ releases }: { releases: Release[] }): ReactNode {
  return (
    <table className="data-table table-fixed">
      <thead>
        <tr>
          <th>Release</th>
          <th className="w-32 max-sm:hidden">First seen</th>
          <th className="w-32 max-md:hidden">Last seen</th>
          <th className="w-18 text-right">Runs</th>
          <th className="text-right">Replaced</th>
        </tr>
      </thead>
      <tbody>
        {releases.map((release) => (
          <tr key={release.id}>
            <td className="font-medium wrap-anywhere">{releaseName(release.id)}</td>
            <td className="max-sm:hidden">
              <Time at={release.firstSeen} />
            </td>
            <td className="text-muted max-md:hidden">
              <Time at={release.lastSeen} />
            </td>
            <td className="text-right">
              <Link
                href={href("/traces", { agent: release.agent || null, release: release.id, range: "all" })}
                className="link"
              >
                {formatCount(release.runs)}
              </Link>
            </td>
            <td className="text-right wrap-anywhere">
              {release.previous ? (
                <Link href={comparisonLink(release)} className="link">
                  Compare with {releaseName(release.previous)}
                </Link>
              ) : (
                <span className="text-muted">The first</span>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
